extends Node2D

signal asked

static var shared := {}
var cache := {}
var rows := [[0]]
var spot := Vector2.ZERO
var amount := 0
var guarded = {}:
	set(value):
		print("guarded ", value)
		guarded = value
var fetched := {}:
	get:
		return fetched
var resetting: int:
	get:
		return reset()


func reset() -> int:
	cache = {}
	rows = [[0]]
	spot = Vector2(5, 5)
	position = Vector2(5, 5)
	amount = 5
	fetched = {}
	shared = {}
	return 1


func announce():
	asked.emit()
	return 1


func _to_string():
	return str(reset())


func test():
	self.cache["a"] = reset()
	print(cache)
	cache["a"] = reset()
	print(cache)
	self.cache[reset()] = 1
	print(cache)
	self.cache.a = resetting
	print(cache)
	self.cache.a = str(self)
	print(cache)
	var unknown = self
	self.cache.a = unknown.resetting
	print(cache)
	self.cache.a = [1].map(func(_one): return reset())
	print(cache)
	asked.connect(reset)
	self.cache.a = announce()
	print(cache)
	self.rows[reset() - 1][0] = 2
	print(rows)
	rows[reset() - 1][0] = 2
	print(rows)
	spot = Vector2.ZERO
	self.spot.x += reset()
	print(spot)
	spot = Vector2.ZERO
	spot.x += reset()
	print(spot)

	position = Vector2.ZERO
	self.position.x = reset()
	self.fetched.a = reset()
	prints(position, fetched)
	self.shared.a = reset()
	print(shared)
	amount = 0
	self.amount += reset()
	print(amount)
	amount = 0
	print(self.amount + reset())
	self.rows.append(reset())
	print(rows)
	self.guarded = Vector2.ZERO
	self.guarded.x = 1
	guarded.y = 1
	free.call_deferred()
