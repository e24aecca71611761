extends RefCounted

enum Suit { CLUBS, HEARTS = 5, SPADES }
const LIMIT: float = 2
const NAMES: Array[String] = ["a", "b"]

var counts := { Suit.CLUBS: 1 }


func describe(value, prefix := "is ") -> String:
	match value:
		1, LIMIT:
			return prefix + "small"
		"a":
			return prefix + "text"
		[var first, ..] when first > 0:
			return prefix + str(first)
		{ "suit": Suit.SPADES }:
			return prefix + "spades"
		_:
			return prefix + "other"


func test():
	# Each kind of pattern.
	for value in [1, 1.0, 2.0, &"a", [3, 4], [0], { suit = 6 }]:
		print(describe(value))
	for step in range(6, 0, -2):
		if step == 4:
			continue
		print(step, " ", "odd" if step % 4 else "even")
	for suit in Suit:
		print(suit, " ", suit not in counts)
	for items in [2, 1.5, "hi", Vector2i(1, 3), Vector3(3, 1, -1.5)]:
		for item in items:
			print(item)
	assert(NAMES.is_read_only(), "constants stay so")
	print(NAMES.is_typed(), counts)
