class_name Egg

var layer: Hen


func hatch() -> Hen:
	return Hen.new()
