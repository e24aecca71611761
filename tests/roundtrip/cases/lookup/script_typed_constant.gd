extends RefCounted

const Part: Script = preload("res://lookup/script_typed_constant_part.gd")


func test():
	var part = Part.new()
	print(part is Part, " ", Part.SIZE)
