class Empty: extends Node
var count = 1
func test():
	print("count" in self, " ", "count" in Empty.new())
