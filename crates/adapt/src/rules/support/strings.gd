static func _ts_string_at(text: String, index: int) -> Variant:
	return _ts_array_at(text, index)


static func _ts_string_includes(text: String, part: String, start: float = 0) -> bool:
	return _ts_string_index_of(text, part, start) >= 0


static func _ts_string_starts_with(text: String, part: String, start: float = 0) -> bool:
	return _ts_string_substring(text, start).begins_with(part)


static func _ts_string_ends_with(text: String, part: String, end: Variant = null) -> bool:
	return _ts_string_substring(text, 0, end).ends_with(part)


static func _ts_string_index_of(text: String, part: String, start: float = 0) -> int:
	var first := int(clampf(start, 0, text.length()))
	return first if part.is_empty() else text.find(part, first)


static func _ts_string_last_index_of(text: String, part: String, start: float = INF) -> int:
	var last := int(clampf(start, 0, text.length()))
	return last if part.is_empty() else text.left(last + part.length()).rfind(part)


static func _ts_string_char_at(text: String, index: int = 0) -> String:
	return text[index] if index >= 0 and index < text.length() else ""


static func _ts_string_slice(text: String, start: Variant = null, end: Variant = null) -> String:
	var first := _ts_position(start, text.length(), 0)
	return text.substr(first, maxi(0, _ts_position(end, text.length(), text.length()) - first))


static func _ts_string_substring(text: String, start: float, end: Variant = null) -> String:
	var one := int(clampf(start, 0, text.length()))
	var other := text.length() if end == null else int(clampf(end, 0, text.length()))
	return text.substr(mini(one, other), absi(other - one))


static func _ts_string_pad_start(text: String, width: int, filler: String = " ") -> String:
	return _ts_padding(width - text.length(), filler) + text


static func _ts_string_pad_end(text: String, width: int, filler: String = " ") -> String:
	return text + _ts_padding(width - text.length(), filler)


static func _ts_padding(width: int, filler: String) -> String:
	return filler.repeat(width).left(width) if width > 0 else ""


static func _ts_string_char_code_at(text: String, index: int = 0) -> int:
	return text.unicode_at(index)


static func _ts_string_code_point_at(text: String, index: int) -> int:
	return text.unicode_at(index)


static func _ts_string_concat(text: String, others: Array) -> String:
	return text + "".join(others.map(_ts_text))


static func _ts_string_split(text: String, separator: String, limit: int) -> PackedStringArray:
	var parts := text.split(separator)
	return parts if limit < 0 else parts.slice(0, limit)


static func _ts_string_from_char_code(codes: Array) -> String:
	return "".join(codes.map(func(code: int) -> String: return String.chr(code)))


static func _ts_string_from_code_point(codes: Array) -> String:
	return _ts_string_from_char_code(codes)


static func _ts_sequence_at(values: Variant, index: int) -> Variant:
	return _ts_array_at(values, index)


static func _ts_sequence_slice(
	values: Variant, start: Variant = null, end: Variant = null
) -> Variant:
	if typeof(values) >= TYPE_ARRAY:
		return _ts_array_slice(values, start, end)
	return _ts_string_slice(values, start, end)


static func _ts_sequence_concat(values: Variant, others: Array) -> Variant:
	if typeof(values) >= TYPE_ARRAY:
		return _ts_array_concat(values, others)
	return _ts_string_concat(values, others)


static func _ts_sequence_includes(values: Variant, wanted: Variant, start: float = 0) -> bool:
	return _ts_sequence_index_of(values, wanted, start) >= 0


static func _ts_sequence_index_of(values: Variant, wanted: Variant, start: float = 0) -> int:
	if typeof(values) >= TYPE_ARRAY:
		return _ts_array_index_of(values, wanted, start)
	return _ts_string_index_of(values, _ts_text(wanted), start)


static func _ts_sequence_last_index_of(values: Variant, wanted: Variant, start: float = INF) -> int:
	if typeof(values) >= TYPE_ARRAY:
		return _ts_array_last_index_of(values, wanted, start)
	return _ts_string_last_index_of(values, _ts_text(wanted), start)


## A value as JavaScript writes it: 2.0 is "2", and an array has no brackets.
static func _ts_text(value: Variant) -> String:
	if typeof(value) >= TYPE_ARRAY:
		return _ts_array_join(value)
	if not value is float:
		return "null" if value == null else str(value)
	if not is_finite(value):
		return "NaN" if is_nan(value) else "Infinity" if value > 0 else "-Infinity"
	for decimals: int in 18:
		if String.num(value, decimals).to_float() == value:
			return String.num(value + 0.0, decimals).trim_suffix(".0")
	return str(value)
