enum Outcome { OK = Error.OK, FAILED = Error.FAILED }
func test():
	print(Outcome)
