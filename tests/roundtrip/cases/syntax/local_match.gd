func test():
	var match = [1]
	(match).append(2)
	print(match)
