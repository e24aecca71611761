var a = 0: set = put
var b = 0: set = put
func put(v):
	a = v
	b = v
func test():
	a = 3
	print(a, b)
