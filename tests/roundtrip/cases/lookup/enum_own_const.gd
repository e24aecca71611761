class_name Limits
const LOW = 50
enum Level { LOW = 1, HIGH = Limits.LOW }
func test():
	print(Level.HIGH)
