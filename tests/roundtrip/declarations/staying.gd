extends RefCounted

const EARLY = LATE + 1
const LATE = 1
const source_code = "own"
enum { ONE = 1, TWO }
const THREE = TWO + 1


class Helper:
	var late = LATE


func test():
	print(EARLY, source_code, THREE, Helper.new().late)
