extends RefCounted


class Base extends Node:
	enum Kind { A, B }

	func greet(word := "base"):
		return word


class Sub extends Base:
	@export var kind: Base.Kind
	@export var mode: ProcessMode

	func greet(word := "sub"):
		return [super.greet(), super(), super.greet(word), (func(): return super.greet()).call()]


func said(value):
	print("said ", value)
	return value


func sort(value):
	match value:
		StringName("a"): return "name"
		NodePath("a"): return "path"
		{"k"}: return "key"
	return "other"


func logic(left, right):
	var either := bool(said(left) || said(right))
	var neither := !bool(left || right)
	prints(either, neither, bool(said(left) && said(right)))
	prints(not left is int, left not in [0], not left == right, (not left) == bool(right))


func test():
	var sub := Sub.new()
	print(sub.greet())
	for property in sub.get_property_list().filter(func(one): return one.name in ["kind", "mode"]):
		print(property.hint_string)
	sub.free()
	prints(Key.KEY_A, KEY_A, typeof(StringName("a")), typeof(NodePath("a")))
	print(["a", &"a", ^"a", {"k": null}, {&"k": 1}, {"k": 1, "l": 2}].map(sort))
	logic(0, 2)
	logic(3, 0)
