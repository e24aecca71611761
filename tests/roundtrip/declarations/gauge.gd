extends Node

enum Unit { BAR, PSI }
const MOST = 10

## Shown on the dial.
@export_range(0, 10) var level: int = MOST:
	set(value):
		print("level ", value)
		level = mini(value, MOST)
@export var unit: Unit = Unit.BAR: set = set_unit
var is_on := false:
	get:
		return is_on
	set(value):
		is_on = value
var tint := Color.WHITE:
	set(value):
		tint = value
var tags: Array[String] = []:
	set(value):
		tags = value
var title: String: get = get_title, set = set_title
var loose = null: set = set_loose
var twice: int = level * 2:
	set(value):
		twice = value
static var count := 1: set = set_count


static func set_count(value: int) -> void:
	count = value * 2


func set_unit(value: Unit) -> void:
	print("unit ", value)
	unit = value


func get_title() -> String:
	return title + "!"


func set_title(value: String) -> void:
	title = value.to_upper()


func set_loose(value):
	loose = [value]


func test():
	print(level, unit, is_on, tint, tags, twice, count)
	level = 20
	unit = Unit.PSI
	title = "a"
	loose = 1
	count = 2
	print(level, title, loose, count)
