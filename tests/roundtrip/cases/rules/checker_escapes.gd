extends Node

enum State { IDLE, BUSY }
enum { FIRST }

const EARLY = LATE + 1
const LATE = 1

static var doubled = LATE * 2
static var counted := 0:
	set(value):
		counted = value + 1

var state := State.IDLE
var target: Node = null
var cached: Node:
	get:
		if cached == null:
			cached = self
		return cached
var passed_on: int:
	set(value):
		return absi(value)


@abstract
class Shape:
	@abstract
	func area(scale := 1.0) -> float


class Town extends Node:
	var label := "town"

	func _init(title = label):
		label = title

	func name() -> String:
		return label


class City extends Town:
	func _init():
		super("city")


func wake() -> void:
	state = State.BUSY
	target = self


func find(wanted: int) -> Node:
	match wanted:
		0:
			target = self
		_:
			return null
	if target != null and target.is_inside_tree():
		return
	return target


func toggle() -> bool:
	match state:
		State.IDLE:
			state = State.BUSY
		State.BUSY:
			state = State.IDLE
	return state == State.BUSY


func _process(delta):
	print(delta * 2)


func test(anything = null):
	state = State.IDLE
	target = null
	wake()
	if state == State.BUSY:
		print(target.get_child_count())
	var walker = self
	walker = find(0)
	var box: StyleBox = StyleBoxFlat.new()
	box.bg_color = Color.RED
	var cell: Vector2i = Vector2(1.5, 2.5)
	var words: PackedStringArray = ["a"]
	var sizes := { "size": 3 }
	sizes[cell] = cell * 0.5
	anything = Vector2.ONE
	var scaled = anything * 2
	var city := City.new()
	prints(EARLY, doubled, cached == walker, words, sizes["size"], sizes, scaled.x, city.name())
	city.free()
