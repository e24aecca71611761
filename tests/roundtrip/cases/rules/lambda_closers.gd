func test():
	for each in { "last": func():
		if true:
			print("closed by a brace")
	}.values():
		each.call()
