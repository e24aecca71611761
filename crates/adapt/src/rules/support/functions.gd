## `===`.
static func _ts_equals(left: Variant, right: Variant) -> bool:
	if left is int or left is float:
		return (right is int or right is float) and left == right
	if left is String or left is StringName:
		return (right is String or right is StringName) and left == right
	return is_same(left, right)


## Whether a value counts as true. An empty container does.
static func _ts_is_true(value: Variant) -> bool:
	if typeof(value) <= TYPE_STRING or value is StringName or typeof(value) == TYPE_OBJECT:
		return true if value else false
	return true
