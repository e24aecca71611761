## An element, a key or a property that may be missing.
static func _ts_read(from: Variant, key: Variant) -> Variant:
	if from is Dictionary:
		return from.get(key)
	if from is Object:
		return from.get(str(key))
	if from is String or typeof(from) >= TYPE_ARRAY:
		if key is String:
			return len(from) if key == "length" else null
		return from[key] if key >= 0 and key < len(from) else null
	return from[key]


## What `for … in` goes over.
static func _ts_keys_in(object: Variant) -> Array:
	if object is String or typeof(object) >= TYPE_ARRAY:
		return range(len(object)).map(func(index: int) -> String: return str(index))
	return _ts_merge({}, object).keys()


## `{ ...whole, ...part }`, in place.
static func _ts_merge(whole: Dictionary, part: Variant) -> Dictionary:
	if part is Dictionary:
		whole.merge(part, true)
	elif part is Object:
		for property: Dictionary in part.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				whole[property.name] = part.get(property.name)
	elif part is Array:
		for index: int in part.size():
			whole[str(index)] = part[index]
	return whole


## The `...rest` of an object pattern.
static func _ts_without(object: Variant, keys: Array) -> Dictionary:
	var rest: Dictionary = _ts_merge({}, object)
	for key: Variant in keys:
		rest.erase(key)
	return rest


## The `...rest` of an array pattern.
static func _ts_tail(values: Variant, count: int) -> Array:
	var rest: Array = []
	for index: int in range(count, len(values)):
		rest.append(values[index])
	return rest


## `typeof`.
static func _ts_type_of(value: Variant) -> String:
	match typeof(value):
		TYPE_NIL:
			return "undefined"
		TYPE_BOOL:
			return "boolean"
		TYPE_INT, TYPE_FLOAT:
			return "number"
		TYPE_STRING, TYPE_STRING_NAME:
			return "string"
		TYPE_CALLABLE:
			return "function"
	return "object"


## `>>>`.
static func _ts_shift_right(value: int, count: int) -> int:
	return (value & 0xFFFFFFFF) >> (count & 31)


## `+` on what may be a number or a text.
static func _ts_add(left: Variant, right: Variant) -> Variant:
	if left is String or right is String:
		return str(left) + str(right)
	return left + right
