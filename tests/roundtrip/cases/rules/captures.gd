func test():
	var number := 1
	var unchanged := 5
	var bump := func():
		number += 1
		return number
	number = 10
	prints(bump.call(), number, (func(): return unchanged).call())
