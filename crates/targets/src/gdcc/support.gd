extends RefCounted
## The code that a class gains for a `for` over a value of any type. It keeps to the subset itself.


## Moves to the next item, if there is one, and puts it in state[0]. An empty state is the start.
static func _advance(items: Variant, state: Array) -> bool:
	var kind: int = typeof(items)
	var is_first: bool = state.is_empty()
	if is_first:
		state.resize(3)
		state[1] = -1
		state[2] = Array()
	if kind == TYPE_OBJECT:
		var has_item: bool
		if is_first:
			state[2].push_back(null)
			has_item = items._iter_init(state[2])
		else:
			has_item = items._iter_next(state[2])
		if has_item:
			state[0] = items._iter_get(state[2][0])
		return has_item
	state[1] += 1
	if kind == TYPE_INT or kind == TYPE_FLOAT:
		state[0] = type_convert(state[1], kind)
		return state[0] < items
	if kind == TYPE_VECTOR2 or kind == TYPE_VECTOR2I or kind == TYPE_VECTOR3 or kind == TYPE_VECTOR3I:
		var step: Variant = 1
		if kind == TYPE_VECTOR3 or kind == TYPE_VECTOR3I:
			step = items.z
		if is_first:
			state[0] = items.x
		else:
			state[0] += step
		return step > 0 and state[0] < items.y or step < 0 and state[0] > items.y
	if kind == TYPE_DICTIONARY:
		if state[2].size() != items.size():
			state[2] = items.keys()
		items = state[2]
	if state[1] < len(items):
		state[0] = items[state[1]]
	return state[1] < len(items)
