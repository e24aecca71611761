extends Node2D


func open() -> void:
	if name == &"Gate":
		$Chain.show()
