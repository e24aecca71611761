static func _ts_array_push(values: Variant, added: Array) -> int:
	for value: Variant in added.duplicate():
		values.append(value)
	return values.size()


static func _ts_array_unshift(values: Variant, added: Array) -> int:
	_ts_array_splice(values, 0, 0, added)
	return values.size()


static func _ts_array_pop(values: Variant) -> Variant:
	return _ts_array_splice(values, -1).pop_back()


static func _ts_array_shift(values: Variant) -> Variant:
	return _ts_array_splice(values, 0, 1).pop_back()


static func _ts_array_at(values: Variant, index: int) -> Variant:
	return values[index] if index >= -len(values) and index < len(values) else null


static func _ts_array_includes(values: Array, wanted: Variant, start: Variant = null) -> bool:
	return _ts_array_index_of(values, wanted, start) >= 0


static func _ts_array_index_of(values: Array, wanted: Variant, start: Variant = null) -> int:
	for index: int in range(_ts_position(start, values.size(), 0), values.size()):
		if _ts_equals(values[index], wanted):
			return index
	return -1


static func _ts_array_last_index_of(values: Array, wanted: Variant, start: float = INF) -> int:
	var last := int(minf(start + values.size() if start < 0 else start, values.size() - 1))
	for index: int in range(last, -1, -1):
		if _ts_equals(values[index], wanted):
			return index
	return -1


static func _ts_array_join(values: Array, separator: Variant = null) -> String:
	var texts := PackedStringArray()
	for value: Variant in values:
		texts.append("" if value == null else _ts_text(value))
	return ("," if separator == null else str(separator)).join(texts)


static func _ts_array_to_string(values: Array) -> String:
	return _ts_array_join(values)


static func _ts_array_find(values: Array, test: Callable) -> Variant:
	var index := _ts_array_find_index(values, test)
	return values[index] if index >= 0 else null


static func _ts_array_find_last(values: Array, test: Callable) -> Variant:
	var index := _ts_array_find_last_index(values, test)
	return values[index] if index >= 0 else null


static func _ts_array_find_index(values: Array, test: Callable) -> int:
	test = _ts_taking(test, 3)
	for index: int in values.size():
		if index < values.size() and _ts_is_true(test.call(values[index], index, values)):
			return index
	return -1


static func _ts_array_find_last_index(values: Array, test: Callable) -> int:
	test = _ts_taking(test, 3)
	for index: int in range(values.size() - 1, -1, -1):
		if index < values.size() and _ts_is_true(test.call(values[index], index, values)):
			return index
	return -1


static func _ts_array_some(values: Array, test: Callable) -> bool:
	return _ts_array_find_index(values, test) >= 0


static func _ts_array_every(values: Array, test: Callable) -> bool:
	test = _ts_taking(test, 3)
	for index: int in values.size():
		if index < values.size() and not _ts_is_true(test.call(values[index], index, values)):
			return false
	return true


static func _ts_array_for_each(values: Variant, visit: Callable) -> void:
	visit = _ts_taking(visit, 3)
	for index: int in len(values):
		if index < len(values):
			visit.call(values[index], index, values)


static func _ts_array_filter(values: Array, test: Callable) -> Array:
	var kept := []
	test = _ts_taking(test, 3)
	for index: int in values.size():
		if index < values.size():
			var value: Variant = values[index]
			if _ts_is_true(test.call(value, index, values)):
				kept.append(value)
	return kept


static func _ts_array_map(values: Array, change: Callable) -> Array:
	var results := []
	change = _ts_taking(change, 3)
	for index: int in values.size():
		results.append(change.call(values[index], index, values) if index < values.size() else null)
	return results


static func _ts_array_flat_map(values: Array, change: Callable) -> Array:
	return _ts_array_flat(_ts_array_map(values, change))


static func _ts_array_reduce(values: Array, add: Callable, first: Array = []) -> Variant:
	return _ts_fold(values, add, first, range(values.size()))


static func _ts_array_reduce_right(values: Array, add: Callable, first: Array = []) -> Variant:
	return _ts_fold(values, add, first, range(values.size() - 1, -1, -1))


## `first` holds the value to start from, if there is one.
static func _ts_fold(values: Array, add: Callable, first: Array, order: Array) -> Variant:
	var sum: Variant = values[order.pop_front()] if first.is_empty() else first[0]
	add = _ts_taking(add, 4)
	for index: int in order:
		if index < values.size():
			sum = add.call(sum, values[index], index, values)
	return sum


## Values that compare as equal keep their order, which `sort_custom` alone does not promise.
static func _ts_array_sort(values: Variant, compare: Variant = null) -> Variant:
	if compare == null:
		values.sort()
		return values
	var before: Variant = values.duplicate()
	var order := range(len(values))
	var difference := _ts_taking(compare, 2)
	order.sort_custom(
		func(left: int, right: int) -> bool:
			var result: float = difference.call(before[left], before[right])
			return result < 0 or not result > 0 and left < right
	)
	for index: int in order.size():
		values[index] = before[order[index]]
	return values


static func _ts_array_reverse(values: Variant) -> Variant:
	values.reverse()
	return values


static func _ts_array_fill(
	values: Variant, value: Variant, start: Variant = null, end: Variant = null
) -> Variant:
	var count := len(values)
	for index: int in range(_ts_position(start, count, 0), _ts_position(end, count, count)):
		values[index] = value
	return values


static func _ts_array_to_sorted(values: Array, compare: Variant = null) -> Array:
	return _ts_array_sort(values.duplicate(), compare)


static func _ts_array_to_reversed(values: Array) -> Array:
	return _ts_array_reverse(values.duplicate())


static func _ts_array_slice(values: Array, start: Variant = null, end: Variant = null) -> Array:
	var first := _ts_position(start, values.size(), 0)
	return values.slice(first, maxi(first, _ts_position(end, values.size(), values.size())))


static func _ts_array_values(values: Array) -> Array:
	return values.duplicate()


static func _ts_array_with(values: Array, index: int, value: Variant) -> Array:
	var copy := values.duplicate()
	copy[index] = value
	return copy


static func _ts_array_splice(
	values: Variant, start: float = INF, count: float = INF, added: Array = []
) -> Array:
	var first := _ts_position(start, len(values), 0)
	var end := first + int(clampf(count, 0, len(values) - first))
	var removed := Array(values.slice(first, end))
	var following := added + Array(values.slice(end))
	values.resize(first)
	values.append_array(following)
	return removed


static func _ts_array_to_spliced(
	values: Array, start: float = INF, count: float = INF, added: Array = []
) -> Array:
	var copy := values.duplicate()
	_ts_array_splice(copy, start, count, added)
	return copy


static func _ts_array_concat(values: Array, others: Array) -> Array:
	return _ts_array_flat([values] + others)


static func _ts_array_flat(values: Array, depth: float = 1) -> Array:
	var flat := []
	for value: Variant in values:
		if depth < 1 or typeof(value) < TYPE_ARRAY:
			flat.append(value)
		else:
			flat.append_array(_ts_array_flat(value, depth - 1))
	return flat


static func _ts_array_keys(values: Array) -> Array:
	return range(values.size())


static func _ts_array_entries(values: Array) -> Array:
	return range(values.size()).map(func(index: int) -> Array: return [index, values[index]])


static func _ts_array_from(source: Variant, change: Variant = null) -> Array:
	var values := _ts_array_new([source.length]) if source is Dictionary else _ts_to_array(source)
	return values if change == null else _ts_array_map(values, _ts_taking(change, 2).unbind(1))


## One number is a length, and `blank` fills the places.
static func _ts_array_new(values: Array, blank: Variant = null) -> Array:
	if values.size() != 1 or not (values[0] is int or values[0] is float):
		return values
	var blanks := []
	blanks.resize(values[0])
	blanks.fill(blank)
	return blanks


## A new array of the characters of a string, or of the values of an array of any kind.
static func _ts_to_array(values: Variant) -> Array:
	var listed := []
	for value: Variant in str(values) if values is StringName else values:
		listed.append(value)
	return listed


## An index within the bounds. A negative one counts from the end.
static func _ts_position(index: Variant, count: int, otherwise: int) -> int:
	if index == null:
		return otherwise
	var whole := int(clampf(index, -count, count))
	return whole + count if whole < 0 else whole


## The function, made to ignore those of so many arguments that it has no parameter for.
static func _ts_taking(function: Callable, count: int) -> Callable:
	var extra := count - function.get_argument_count()
	return function.unbind(extra) if extra > 0 else function


## The value as it is now. GDScript would read a field only after the arguments that follow it.
static func _ts_now(value: Variant) -> Variant:
	return value
