static func _ts_map_new(entries: Variant) -> Dictionary:
	var map := {}
	for entry: Array in [] if entries == null else entries:
		map[_ts_key(entry[0])] = entry[1]
	return map


static func _ts_map_get(map: Dictionary, key: Variant) -> Variant:
	return map.get(_ts_key(key))


static func _ts_map_set(map: Dictionary, key: Variant, value: Variant) -> Dictionary:
	map[_ts_key(key)] = value
	return map


static func _ts_map_has(map: Dictionary, key: Variant) -> bool:
	return map.has(_ts_key(key))


static func _ts_map_delete(map: Dictionary, key: Variant) -> bool:
	return map.erase(_ts_key(key))


static func _ts_map_for_each(map: Dictionary, visit: Callable) -> void:
	var walk := _ts_walk(map)
	visit = _ts_taking(visit, 3)
	while _ts_step(walk):
		visit.call(walk.value, walk.key, map)


static func _ts_map_entries(map: Dictionary) -> Array:
	return map.keys().map(func(key: Variant) -> Array: return [key, map[key]])


static func _ts_set_new(values: Variant) -> Dictionary:
	var members := {}
	for value: Variant in [] if values == null else values:
		members[_ts_key(value)] = true
	return members


static func _ts_set_add(members: Dictionary, value: Variant) -> Dictionary:
	return _ts_map_set(members, value, true)


static func _ts_set_has(members: Dictionary, value: Variant) -> bool:
	return members.has(_ts_key(value))


static func _ts_set_delete(members: Dictionary, value: Variant) -> bool:
	return members.erase(_ts_key(value))


static func _ts_set_for_each(members: Dictionary, visit: Callable) -> void:
	var walk := _ts_walk(members)
	visit = _ts_taking(visit, 3)
	while _ts_step(walk):
		visit.call(walk.key, walk.key, members)


static func _ts_set_entries(members: Dictionary) -> Array:
	return members.keys().map(func(key: Variant) -> Array: return [key, key])


## A whole number as an `int`, since to a dictionary 1.0 is another key than 1.
static func _ts_key(value: Variant) -> Variant:
	return int(value) if value is float and value == floorf(value) and absf(value) < 9e18 else value


## Starts a loop over a dictionary that may change on the way. A `for` ends where its key is erased.
static func _ts_walk(map: Dictionary) -> Dictionary:
	return {"map": map, "met": {}, "waiting": []}


## Moves on to the next `key` and `value`, if there are any.
static func _ts_step(walk: Dictionary) -> bool:
	var map: Dictionary = walk.map
	var waiting: Array = walk.waiting
	while not waiting.is_empty() and not map.has(waiting.back()):
		walk.met.erase(waiting.pop_back())
	if waiting.is_empty():
		for key: Variant in map:
			if not walk.met.has(key):
				waiting.append(key)
		if waiting.is_empty():
			return false
		waiting.reverse()
		walk.met = map.duplicate()
	walk.key = waiting.pop_back()
	walk.value = map[walk.key]
	return true


static func _ts_object_keys(object: Variant) -> Array:
	return _ts_properties(object).keys()


static func _ts_object_values(object: Variant) -> Array:
	return _ts_properties(object).values()


static func _ts_object_entries(object: Variant) -> Array:
	return _ts_map_entries(_ts_properties(object))


static func _ts_object_has_own(object: Variant, key: Variant) -> bool:
	return _ts_properties(object).has(key)


static func _ts_object_assign(target: Variant, sources: Array) -> Variant:
	for source: Variant in sources:
		var properties := _ts_properties(source)
		for key: Variant in properties:
			target[key] = properties[key]
	return target


static func _ts_object_from_entries(entries: Array) -> Dictionary:
	return _ts_map_new(entries)


## A dictionary itself, the variables of an object's script, or the elements of an array.
static func _ts_properties(object: Variant) -> Dictionary:
	if object is Dictionary:
		return object
	var properties := {}
	if object is Object:
		for property: Dictionary in object.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				properties[property.name] = object.get(property.name)
	elif object is String or typeof(object) >= TYPE_ARRAY:
		for index: int in len(object):
			properties[str(index)] = object[index]
	return properties


static func _ts_json_parse(text: String) -> Variant:
	return _ts_with_integers(JSON.parse_string(text))


static func _ts_json_stringify(value: Variant, _replacer: Variant, indent: Variant = "") -> String:
	var step: String = indent if indent is String else " ".repeat(clampi(indent, 0, 10))
	var text := JSON.stringify(_ts_with_integers(value), step, false, true)
	# Godot opens up an empty object.
	var margin := ""
	while text.contains("{\n\n") and margin.length() < text.length():
		text = text.replace("{\n\n" + margin + "}", "{}")
		margin += step
	return text


## A copy in which each whole number is an `int`.
static func _ts_with_integers(value: Variant) -> Variant:
	if typeof(value) >= TYPE_ARRAY:
		return Array(value).map(_ts_with_integers)
	if not (value is Dictionary or value is Object):
		return _ts_key(value)
	var properties := _ts_properties(value)
	var copy := {}
	for key: Variant in properties:
		copy[key] = _ts_with_integers(properties[key])
	return copy
