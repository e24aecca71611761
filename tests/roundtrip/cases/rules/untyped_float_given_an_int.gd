func test():
	var share = 2.5
	share = 1
	print(share / 2)
