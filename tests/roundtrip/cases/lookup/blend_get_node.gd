extends AnimationNodeBlendTree
func test():
	print(get_node("output").get_class())
