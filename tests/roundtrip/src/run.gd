## Loads each script in scripts.txt, and calls its test() if it has one.
extends SceneTree


func _initialize() -> void:
	for path: String in FileAccess.get_file_as_string("res://.harness/scripts.txt").split("\n"):
		print("@@script ", path)
		var script: GDScript = load("res://" + path)
		if script == null or not script.can_instantiate():
			continue
		print("@@loaded")
		if script.get_script_method_list().any(_is_test):
			_start(script)
			# Deferred calls and short waits print in these.
			for _frame: int in 3:
				await process_frame
	print("\n@@end")
	quit()


func _is_test(method: Dictionary) -> bool:
	return method["name"] == "test"


func _start(script: GDScript) -> void:
	var instance: Object = script.new()
	set_meta(&"running", instance)
	instance.call("test")
