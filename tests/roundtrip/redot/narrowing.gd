extends Node

enum Mood { CALM }

static var shared: int?
var level: int? = 1
var prey: Node?
var mood: Mood?
var guarded: int?:
	get:
		return guarded
var plain: Node = null


func take(_number: int, _anything = null) -> int?:
	return level


func uses(number: int?, numbers: Array[int]?) -> int:
	print(number == 1, not number, prey.name, str(number))
	print(number + 1) # unsafe
	print(numbers[0]) # unsafe
	print(numbers.size()) # unsafe
	for item in numbers: # unsafe
		print(item)
	number += 1 # unsafe
	return take(1) # unsafe


func transfers(number: int?) -> Node:
	var _loose = number
	var _kept: int? = number
	var _strict: int = number # unsafe
	var _calm: Mood = mood # unsafe
	take(1, number)
	take(number) # unsafe
	@warning_ignore("unsafe_nullable_access")
	take(number)
	return prey # unsafe


func guards(number: int?, other: int?) -> int:
	if number != null and number > 0:
		take(number)
	else:
		take(number) # unsafe
	if not other or other > 0:
		take(other) # unsafe
	while other:
		take(other)
		other = null
	if number == null:
		return 0
	var local: int? = 3
	take(local)
	local = null
	take(local) # unsafe
	return number


func weak_guards(number: int?) -> void:
	for _round in 2:
		if number == null:
			continue
		take(number) # unsafe
	assert(number != null)
	take(number) # unsafe


func members() -> void:
	if self.level != null and shared != null:
		var _sum: int = level + shared
		print()
		_sum = level # unsafe
	if level != null:
		await ready
		take(level) # unsafe
	if level != null:
		var _read = guarded
		take(level) # unsafe
	if guarded != null:
		take(guarded) # unsafe
	if level != null:
		for _round in 2:
			take(level) # unsafe


class Purse:
	var coins: int?


func purses(mine: Purse, yours: Purse, tip: int?) -> int:
	if mine.coins != null:
		var _sum: int = mine.coins
		_sum = yours.coins # unsafe
		yours.coins = null
		_sum = mine.coins # unsafe
	if mine.coins != null:
		mine = yours
		return mine.coins # unsafe
	if tip == null:
		return 0
	tip *= 2
	return tip # unsafe
