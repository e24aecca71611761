extends Node

enum Mood { CALM, ANGRY }

const LEGS = 4

var health := 10


func describe() -> String:
	return "%d legs" % LEGS
