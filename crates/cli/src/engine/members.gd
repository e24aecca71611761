## Writes what the engine knows about each script in scripts.json to members.json.
extends SceneTree

# The project under test may treat any warning as an error, and may be for Godot 4.2,
# which cannot ignore one for a whole file. So each value gets a typed variable first.


func _initialize() -> void:
	var folder: String = OS.get_cmdline_user_args()[0]
	var listed: String = FileAccess.get_file_as_string(folder.path_join("scripts.json"))
	var report: Dictionary = {}
	for path: String in JSON.parse_string(listed):
		var script: GDScript = load("res://" + path) as GDScript
		if script != null and script.can_instantiate():
			var facts: Dictionary = {}
			_describe(script, "", facts, [script])
			report[path] = facts
	var file: FileAccess = FileAccess.open(folder.path_join("members.json"), FileAccess.WRITE)
	@warning_ignore("return_value_discarded")
	file.store_string(JSON.stringify(report))
	file.close()
	# quit() would let the autoloads run their first frame.
	@warning_ignore("return_value_discarded")
	OS.kill(OS.get_process_id())


func _describe(script: GDScript, prefix: String, facts: Dictionary, seen: Array) -> void:
	var header: Array = [script.get_base_script(), script.get_instance_base_type()]
	facts["header of %sthe class" % prefix] = _digest(header + [script.is_tool()])
	var order: Array[String] = []
	for property: Dictionary in script.get_script_property_list():
		var variable: String = property["name"]
		order.append(variable)
		facts["variable " + prefix + variable] = _digest(property)
	facts["order of %sthe variables" % prefix] = _digest(order)
	for method: Dictionary in script.get_script_method_list():
		var fact: String = "function " + prefix + method["name"]
		@warning_ignore("return_value_discarded")
		method.erase("id")
		facts[fact] = facts.get(fact, "") + _digest(method)
	for declared: Dictionary in script.get_script_signal_list():
		facts["signal " + prefix + declared["name"]] = _digest(declared["args"])
	var constants: Dictionary = script.get_script_constant_map()
	for name: String in constants:
		var value: Variant = constants[name]
		var inner: GDScript = value if value is GDScript else null
		if inner != null and inner.resource_path.is_empty() and not seen.has(inner):
			_describe(inner, prefix + name + ".", facts, seen + [inner])
		else:
			facts["constant " + prefix + name] = _digest(value)


## The same for equal values in any run, which an object's id is not.
func _digest(value: Variant) -> String:
	var parts: Array[String] = [type_string(typeof(value))]
	if value is Resource:
		var resource: Resource = value
		parts.append(resource.resource_path)
	elif value is Dictionary:
		var dictionary: Dictionary = value
		parts.append(_digest([dictionary.keys(), dictionary.values()]))
	elif value is Array:
		var array: Array = value
		parts.append(str(array.get_typed_builtin()))
		for element: Variant in array:
			parts.append(_digest(element))
	elif not typeof(value) in [TYPE_OBJECT, TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL]:
		parts.append(var_to_str(value))
	return " ".join(parts).md5_text()
