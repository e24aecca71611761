var match = 1
func test():
	self.match = 2
	print(self.match)
