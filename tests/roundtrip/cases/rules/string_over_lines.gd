func test():
	print("first
	second".length())
