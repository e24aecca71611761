extends "res://lookup/script_typed_constant_part.gd"

const Base = preload("script_typed_constant_part.gd")
const Typed: Script = preload("script_typed_constant_part.gd")

var other: Typed


func test():
	other = Typed.new() as Typed
	prints(Base.SIZE, SIZE, other.SIZE, other is Typed)
