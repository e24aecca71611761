func add
(a, b):
	return a + b
enum E
{
	A
}
func test():
	print(add(1, 2))
