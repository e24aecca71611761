extends Node

enum Kind { ORE, GEM }

const IDLE = &"idle"
const STEP = Vector2(1, 2) * 2
const TITLE = "%s of two" % "one"
const WORTH: Dictionary[Kind, int] = { Kind.ORE: 1, Kind.GEM: 5 }

@export_group("Motion")
## Where it is.
@export var spot := Vector2.ZERO

var cells: Dictionary[Vector2i, Vector2] = {}
var trail := PackedInt32Array([1])


func moved(by: Vector2) -> Vector2:
	spot += by
	return spot


func describe(state, data: Dictionary) -> void:
	match state:
		&"idle":
			print(state == &"idle", " ", state in [&"run", &"idle"])
		"plain":
			print(data.get(&"hp"), " ", data.has(&"mana"))


func test() -> void:
	var loose = [2.5][0]
	print(STEP, " ", TITLE, " ", WORTH, " ", typeof(IDLE))
	print(-(spot - moved(STEP)) * 2, " ", (spot * loose + STEP) / 2, " ", loose * spot)
	print(0.5 * spot, " ", Vector2i(3, 3) * 0.5, " ", Vector2i(7, 7) % 4, " ", (trail.size() + 6) / 2)
	print(spot != STEP, " ", spot < STEP * 2, " ", trail + trail != trail, " ", not trail == trail)
	cells[Vector2i.UP] = spot
	cells[Vector2i.UP] += STEP
	cells[Vector2i.UP].x = 0
	print(cells, " ", Vector2i.UP in cells, " ", Kind.GEM in WORTH, " ", self in [null])
	describe(IDLE, {})
	describe("plain", { hp = 1 })
	print({ hp = 1 }, { mana = 2 }, { size = 3 }, { gold = 4 }, { "plain": 5 })
	var words: PackedStringArray = ["a", "b"]
	var back: Array = words
	add_child(Node2D.new())
	for body: Node2D in get_children():
		var other := body as Sprite2D
		print(other, " ", (body as Node2D).position, " ", (body as Node).get_class())
		body.free()
	for word: String in back:
		print(word)
	for ratio: float in 2:
		print(ratio)
	for count in 1:
		print(count)
