class_name Knight
extends Fighter

@export var strength := 1

var blows := 0


func strike(other: Fighter) -> void:
	blows += 1
	other.take(strength)
	Journal.note("%s has %d" % [other.name, other.health])
