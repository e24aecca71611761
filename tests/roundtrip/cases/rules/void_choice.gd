func test():
	@warning_ignore("standalone_ternary")
	var choose = func(): print(1) if false else print(2)
	choose.call()
