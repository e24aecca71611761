class_name Unit
extends Node2D

signal arrived(place: Vector2)

enum Mood { CALM, ANGRY }

const RANGE := 48.0

@export var speed := 120.0

var mood := Mood.CALM
var leader: Leader
var route: Array[Vector2] = []
var stock := {"gold": 0, "items": []}


## Follows the route, or else the leader.
func advance_0(delta: float) -> void:
	if route.is_empty() and leader != null:
		route.append(leader.position - Vector2(RANGE, 0))
	for place in route:
		var gap := place - position
		if gap.length() < RANGE:
			arrived.emit(place)
		elif mood == Mood.ANGRY:
			position += gap.normalized() * speed * delta * 2


func describe_0(count: int) -> String:
	var names: Array = stock["items"].filter(func(item): return item != "")
	match count % 3:
		0:
			return "%s has %d gold" % [name, stock.get("gold", 0)]
		_:
			return ", ".join(names) + str(count)  # The short form.
