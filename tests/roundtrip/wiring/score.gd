extends Node

signal changed(total: int)

var total := 0


func add(points: int) -> void:
	total += points
	emit_signal("changed", total)
