class_name Fighter
extends Node2D

signal fell(at: Vector2)

enum Stance { OPEN, GUARDED }

var stance := Stance.GUARDED
var health := 10:
	set(value):
		health = maxi(value, 0)
		if health == 0:
			fell.emit(position)


func take(damage: int) -> void:
	position += Vector2.RIGHT * damage
	match stance:
		Stance.GUARDED:
			# A guard holds for one blow.
			stance = Stance.OPEN
		_:
			health -= damage
