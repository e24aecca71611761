static func _ts_number_to_fixed(value: float, decimals: int = 0) -> String:
	if not is_finite(value):
		return _ts_text(value)
	var magnitude := absf(value)
	# An exact half goes up, where `%` would take the even neighbour.
	if fmod(magnitude * pow(2, decimals + 1), 2) == 1:
		magnitude += pow(10, -decimals - 1)
	return ("-" if value < 0 else "") + "%.*f" % [decimals, magnitude]


static func _ts_number_to_string(value: Variant, radix: int = 10) -> String:
	if radix == 10 or not is_finite(value):
		return _ts_text(value)
	var text := ("-" if value < 0 else "") + String.num_int64(int(abs(value)), radix)
	var fraction := fmod(absf(value), 1) if value is float else 0.0
	for place: int in ceili(52 * log(2) / log(radix)):
		if fraction > 0:
			text += ("" if place > 0 else ".") + String.num_int64(int(fraction * radix), radix)
			fraction = fmod(fraction * radix, 1)
	return text


static func _ts_number_is_nan(value: Variant) -> bool:
	return value is float and is_nan(value)


static func _ts_number_is_finite(value: Variant) -> bool:
	return value is int or value is float and is_finite(value)


static func _ts_number_is_integer(value: Variant) -> bool:
	return value is int or value is float and is_finite(value) and value == floorf(value)


static func _ts_is_nan(value: Variant) -> bool:
	return is_nan(_ts_number(value))


static func _ts_is_finite(value: Variant) -> bool:
	return is_finite(_ts_number(value))


static func _ts_boolean(value: Variant = null) -> bool:
	return _ts_is_true(value) and not _ts_number_is_nan(value)


## An `int`, or `NAN` if the text starts with no digit.
static func _ts_parse_int(text: String, radix: int = 0) -> Variant:
	var digits := text.strip_edges().to_lower()
	var direction := -1 if digits.begins_with("-") else 1
	digits = digits.substr(1) if digits.left(1) in ["-", "+"] else digits
	if digits.begins_with("0x") and radix in [0, 16]:
		digits = digits.substr(2)
		radix = 16
	radix = 10 if radix == 0 else radix
	var result: Variant = NAN
	for character: String in digits:
		var digit := "0123456789abcdefghijklmnopqrstuvwxyz".left(radix).find(character)
		if digit < 0:
			break
		result = (result * radix if result is int else 0) + digit
	return result * direction


static func _ts_parse_float(text: String) -> float:
	var rest := text.strip_edges()
	if rest.lstrip("+-").begins_with("Infinity"):
		return -INF if rest.begins_with("-") else INF
	for end: int in range(rest.length(), 0, -1):
		if rest.left(end).to_lower().is_valid_float():
			return rest.left(end).to_float()
	return NAN


static func _ts_number(value: Variant = 0) -> Variant:
	if value is int or value is float:
		return value
	if value == null or value is bool:
		return 1 if value else 0
	var text := _ts_text(value).strip_edges()
	if text.is_empty() or text.is_valid_int():
		return text.to_int()
	if text.to_lower().is_valid_hex_number(true):
		return text.hex_to_int()
	var is_decimal := text.to_lower().is_valid_float() and not text.to_lower().ends_with("e")
	if is_decimal or text.lstrip("+-") == "Infinity":
		return _ts_parse_float(text)
	return NAN


static func _ts_math_min(values: Array) -> Variant:
	return INF if values.is_empty() else values.min()


static func _ts_math_max(values: Array) -> Variant:
	return -INF if values.is_empty() else values.max()


static func _ts_math_hypot(values: Array) -> float:
	var sum := 0.0
	for value: float in values:
		sum += value * value
	return sqrt(sum)


static func _ts_math_cbrt(value: float) -> float:
	var root := signf(value) * pow(absf(value), 1.0 / 3.0)
	return roundf(root) if pow(roundf(root), 3) == value else root


static func _ts_math_log2(value: float) -> float:
	return _ts_logarithm(value, 2)


static func _ts_math_log10(value: float) -> float:
	return _ts_logarithm(value, 10)


## Exact for a whole power of the base.
static func _ts_logarithm(value: float, base: float) -> float:
	var exponent := log(value) / log(base)
	return roundf(exponent) if pow(base, roundf(exponent)) == value else exponent
