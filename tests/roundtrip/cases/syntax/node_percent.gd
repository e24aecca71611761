extends Node
func test():
	var n = Node.new()
	n.name = "A"
	add_child(n)
	print(("%s %%s" % get_node("A") % 3).right(1))
