extends RefCounted

enum Mode { OFF, ON }

static var total: int
var count: int
var mode: Mode
var ratio := 0.0
var key: StringName
var path: NodePath
var tint: Color
var plane: Plane
var lens: Projection
var text: String
var cell: Vector2i
var numbers: Array[int]
var loose = 0
var watched: int:
	set(value):
		print("watched ", value)
		watched = value
var shown: float: set = _show


class Tally:
	static var sum: int

	static func add(value):
		Tally.sum = value


func _show(value):
	print("shown ", type_string(typeof(value)))


func qualified(given):
	self.count = given[0]
	self.mode = given[0]
	self.ratio = given[0]
	self.watched = given[0]
	self.total = given[0]
	self.key = given[1]
	self.path = given[2]
	self.tint = given[2]
	self.plane = given[3]
	self.lens = given[4]
	prints(count, mode, ratio, total, key, path, tint, plane, lens)


func bare(value):
	count = value
	print("a bare assignment does not get here")


func bare_above_a_local(value):
	@warning_ignore("confusable_local_usage")
	count = value
	var count = "a bare assignment does not get here"
	print(count)


func the_same_either_way(given):
	self.text = given[0]
	self.cell = given[1]
	self.loose = given[0]
	self.numbers = [1, 2]
	self.count = 7
	self.count *= given[2]
	self.watched += 1
	prints(var_to_str(text), cell, var_to_str(loose), var_to_str(numbers), count)


func test():
	qualified(["1", ^"a", &"red", Vector3.UP, Basis()])
	bare("2")
	bare_above_a_local("3")
	Tally.add("4")
	print(Tally.sum)
	the_same_either_way([&"name", Vector2(1.5, 2.5), 1.5])
	var whole: int = 1
	self.shown = whole
	shown = whole
