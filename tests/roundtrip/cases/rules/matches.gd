func shape(value):
	match value:
		[var first, ..] when first > 0:
			return first
		{ "id": var id }:
			return id
		_:
			return null


func test():
	for number in 4:
		match number:
			0, 1:
				print("small")
			2:
				break
	match 1.0:
		1:
			print("an int")
		_:
			print("not an int")
	prints(shape([2, 3]), shape({ "id": 7 }), shape(0))
