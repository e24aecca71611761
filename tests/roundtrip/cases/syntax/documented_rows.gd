const CODES: Array[int] = [
	1, 2, 3,  ## jumps
	4,  ## a call
	5, 6,  ## returns
]
const NAMES = [
	"a", "b",  ## first
	"c",  ## second
]

func test():
	print(CODES, NAMES)
