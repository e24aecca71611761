extends Node
@warning_ignore("native_method_override")
func get_class() -> String:
	return "Mine"
func test():
	print(self.get_class(), " ", get_class())
