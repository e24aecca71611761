extends RefCounted

enum Keys { FIRST = KEY_A, SECOND, THIRD, PLAIN = 1 << 2, NEXT, HALF = PLAIN / 2, LAST }
enum { LOW = Keys.LAST, HIGH }


class Box:
	enum Lid { OPEN = 2 }


static var length := 1


static func caller(value) -> int:
	match value:
		1:
			return length
		var other:
			return other


func test():
	const Held = Box
	const Lid = Held.Lid
	var boxes: Array[Held] = [Held.new()]
	var lid: Held.Lid = 2 as Lid
	prints(Keys, HIGH, boxes[0] is Held, lid, caller(1), caller(5))
