@tool class_name RespelledLayout
const FIRST = 1
signal early
enum { SECOND }
signal late
class Plain extends RefCounted: pass
var stored := 1:
	get(): return stored + 1
var inline: int:
	set(value): inline = value * 2


func one_line(value): pass; return value


func test():
	var script: Script = get_script()
	prints(script.is_tool(), script.get_global_name(), script.get_instance_base_type())
	prints(script.get_script_constant_map().size(), script.get_script_signal_list().map(func(one): return one.name))
	inline = 2; prints(stored, inline, one_line(1), Plain.new().get_class())
	print(var_to_str([010, .5, 5., 1E+3, 0XFF, 1_0, -0.0, -9223372036854775808]))
	print(var_to_str(['a"b', r"a\tb\"", "\u00e9\U01F600\a", """one""", """two
	lines""", "joined \
line"]))
	""" A string that stands alone. """
	prints(-(2 ** 2), (-2) ** 2, -2 ** 2, -(2) ** 2, - 2 ** 2, 1 - (2 - 3), (1 if false else 2) + 1, 2 ** (3 ** 2))
	var effect := func(): one_line(5)
	var result := func(): return one_line(5)
	prints(effect.call(), result.call())
	print(1 + \
			2, [
		3,
	])
