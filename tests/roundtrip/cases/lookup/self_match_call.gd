func match(a):
	print(a)
func test():
	self.match(1)
