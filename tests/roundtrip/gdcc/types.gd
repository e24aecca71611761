extends RefCounted


class Shape:
	var size: float

	func _init(given: float):
		size = given


class Square extends Shape:
	func _init(side: int, scale := 2):
		super(side * scale)


func area(shape: Shape) -> float:
	return int(shape.size) ** 2


func test():
	var shape: Shape = Square.new(2)
	var square: Square = shape
	var whole: int = area(square) / 3
	whole += 1.5
	var place: Vector2 = Vector2i(whole, 2)
	var weights: Dictionary[StringName, float] = { "a": 1 }
	var anything = shape
	print(place, weights, ^"a/b", anything is Square, (anything as Node) == null, whole as float)
	print(weights.keys() is Array[StringName], [3, 1].map(func(item): return item * 2))
