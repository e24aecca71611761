extends Node


func add(parent: Node, title: String) -> Node2D:
	var child := Node2D.new()
	child.name = title
	parent.add_child(child)
	child.owner = self
	return child


func test():
	add(add(self, "Body"), "Left Arm")
	add($Body, "Head").unique_name_in_owner = true
	add(%Head, "Hat")
	prints($Body.name, $Body/Head.name, $"Body/Left Arm".name, %Head.name, %Head/Hat.name)
	($Body as Node2D).position += Vector2.ONE
	$Body.position *= 2
	print($Body.position)
