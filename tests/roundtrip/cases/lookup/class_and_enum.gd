class_name Direction
enum Direction { UP = 3 }
static func first(): return 1
func test():
	print(Direction.Direction.UP, Direction.first())
