extends RefCounted

class Slot:
	enum Size { SMALL, BIG }
	const MOST = LIMIT * 2
	var size: Size = Size.SMALL
	var kind := Kind.ORE

	func room() -> int:
		return MOST - LIMIT

const LIMIT = 4
enum Kind { ORE, GEM }

static var spare := Slot.new()

var slots: Array[Slot] = [Slot.new()]


class Pouch extends Slot:
	const LIMIT_OF_GEMS = LIMIT - 1

	func room() -> int:
		return LIMIT_OF_GEMS


func test():
	print(slots[0].room(), Pouch.new().room(), spare.kind, Slot.Size.keys())
