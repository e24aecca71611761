enum { delete, string }

const number = 4

var default = 1


func constructor(new, this):
	var Vector = new + this
	var str = str(Vector)
	return str


func test():
	var gd = 2
	prints(constructor(default, gd), delete, string, number)
