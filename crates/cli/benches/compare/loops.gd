extends Node2D

const ROUNDS := 50_000

var velocity := Vector2(3, 4)
var score := 0
var weights: Array[float] = [0.5, 1.5, 2.5]


func members() -> void:
	for step in ROUNDS:
		position += velocity * 0.01
		score += bonus(step)
		velocity.x = weights[step % 3]


func bonus(step: int) -> int:
	return step & 3


func numbers() -> void:
	var total := 0.0
	var seed_value := 7
	for step in range(ROUNDS):
		seed_value = (seed_value * 31 + step) % 1009
		total += sqrt(seed_value) / 2.0 if seed_value > 500 else -1.0
	rotation = total


func strings() -> void:
	var text := ""
	for step in ROUNDS:
		text += "%d," % step
		if text.length() > 100 or &"reset" == name:
			text = text.substr(90) + str(step)
