extends Node2D

enum Mood { CALM, ANGRY }

var target = null

@onready var arena = get_parent()


func alert(intruder):
	target = intruder
	arena.add_points(1)
	owner.score.text = "!"
	feel(Mood.ANGRY, 1)


func feel(mood, strength: int):
	print(mood, strength)
	arena.report(mood)
