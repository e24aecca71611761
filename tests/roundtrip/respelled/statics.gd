extends RefCounted


class Base:
	const LIMIT = 1

	static var level: int: set = set_level

	static func set_level(_value):
		print("base level")

	static func kind():
		return "base"

	static func named():
		return Base.kind()

	static func bare():
		return kind()

	static func make():
		return new()

	static func handles():
		return [Base.make == make, Base.kind.call(), kind.call()]

	static func get_path():
		return "own"

	static func paths():
		return [get_path(), Base.get_path()]

	func through_self():
		Base.level = 1
		level = 1
		return [self.bare(), bare(), Base.bare(), self.kind(), self.make() is Sub, make() is Sub]

	func lambdas():
		var bound := func(): return self.LIMIT
		var unbound := func(): return LIMIT
		return [bound.get_object() == self, unbound.get_object() == self]


class Sub extends Base:
	static func set_level(_value):
		print("sub level")

	static func kind():
		return "sub"


func test():
	var sub := Sub.new()
	prints(sub.named(), sub.bare(), Sub.bare(), sub.handles(), sub.paths())
	prints(sub.through_self(), sub.lambdas())
