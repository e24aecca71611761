@tool
extends "res://elsewhere.gd"

static var count := 0
@export_range(0, 1) var level := 0.5:
	set(value):
		level = value


func greet(who = level):
	pass


func wait(...rest):
	var local := 1
	await rest.map(func(_item): return local)[0]
	super()
	print(get_method_list())
