extends Node

const UNSTATED = &"first"
const STATED: StringName = "first"

var inferred := &"first"
var held: StringName = &"first"
var plain: StringName = "first"
var through_setter: StringName:
	set(value):
		print("set ", type_string(typeof(value)))


class Strict:
	func take(value: StringName) -> void:
		print(value)


# An override may take more, and so shows what the caller has compiled.
class Loose extends Strict:
	func take(value) -> void:
		print("take ", type_string(typeof(value)))


func named() -> StringName:
	return &"a"


func unnamed() -> StringName:
	return "a"


func text(value: String, fallback: StringName = &"b", other: StringName = "b") -> void:
	print(typeof(value), " ", typeof(fallback), " ", typeof(other))


func test():
	print(typeof(held), " ", typeof(plain), " ", typeof(named()), " ", typeof(unnamed()))
	inferred = "second"
	print(typeof(UNSTATED), " ", typeof(STATED), " ", typeof(inferred))
	var listed: Array[StringName] = [&"a", "a"]
	var keyed: Dictionary[StringName, StringName] = {&"a": "b", "c": &"d"}
	print(listed, " ", keyed)
	through_setter = &"a"
	through_setter = "a"
	text(&"a")
	text("a")
	var strict: Strict = Loose.new()
	strict.take(&"a")
	strict.take("a")
	# Here Godot does not know the parameter, and the two differ.
	var unknown = [strict][0]
	unknown.take(&"a")
	unknown.take("a")
	var child := Node.new()
	child.name = &"Child"
	add_child(child)
	print(has_node(^"Child"), " ", has_node("Child"), " ", get_node(^"Child") == $Child)
	print(has_method(&"test"), " ", has_method("test"))
	child.free()
