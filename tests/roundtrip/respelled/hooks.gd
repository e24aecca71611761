extends RefCounted


class Base extends Node2D:
	var label := ""

	func poke(number):
		self.label = number
		self.rotation = 1.0
		prints(self.rotation, rotation)
		rotation = 2.0
		prints(self.rotation, rotation)
		var child := Node.new()
		child.name = "A"
		add_child(child)
		prints($A.name, get_node("A").name, self.get_node("A") == self)


class Sub extends Base:
	func _set(property, _value):
		return property in [&"rotation", &"label"]

	func _get(property):
		return 9.0 if property == &"rotation" else null

	@warning_ignore("native_method_override")
	func get_node(_path: NodePath) -> Node:
		return self


func test():
	var sub := Sub.new()
	sub.poke(1)
	sub.free()
