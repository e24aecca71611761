extends Node
## What a Godot programmer would write for each loop of modern.ts.

const ROUNDS := 50_000

var score := 0
var foes: Array[Foe] = [Foe.new(), Foe.new()]
var weights: Array[float] = []


static func clamped(value: int, most: int) -> int:
	return most if value > most else value


func _init() -> void:
	for at in 1000:
		weights.append(at * 0.5)


func optional() -> void:
	foes[0].target = foes[1]
	var total := 0
	for step in ROUNDS:
		var foe := foes[step & 1]
		total += foe.target.health if foe.target != null else 1
	score = total


func indexes() -> void:
	var values := weights
	var total := 0.0
	for _round in 50:
		for i in values.size():
			total += values[i]
	score = int(total)


func switches() -> void:
	var total := 0
	for step in ROUNDS:
		match step & 3:
			0:
				total += 1
			1, 2:
				total += 2
			_:
				total -= 1
	score = total


func patterns() -> void:
	var place := Vector2i(3, 4)
	var pair: Array[int] = [1, 2]
	var low := 0
	var high := 1
	for step in ROUNDS:
		var x := place.x
		var y := place.y
		var first := pair[0]
		var second := pair[1]
		var was_low := low
		low = high
		high = was_low
		low += x + y + first + second
	score = low


func maps() -> void:
	var counts: Dictionary[int, int] = {}
	for step in ROUNDS:
		var key := step & 63
		counts[key] = counts.get(key, 0) + 1
	score = counts.size()


func math() -> void:
	var total := 0.0
	for step in ROUNDS:
		total += maxf(absf(sin(step)), 0.5) + floori(sqrt(step))
	score = int(total)


func calls() -> void:
	var total := 0
	for step in ROUNDS:
		total += clamped(step, 9)
	score = total


class Foe:
	var health := 3
	var target: Foe
