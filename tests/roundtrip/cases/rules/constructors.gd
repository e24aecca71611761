class Base extends Object:
	func _init(label = "none"):
		print("base ", label)

	func speak():
		return "base"

	static func kind():
		return "base"

	func own_kind():
		return [kind(), Base.kind()]


class First extends Base:
	func _init():
		super("first")

	func speak():
		return super() + " and first"

	static func kind():
		return "first"


class Late extends Base:
	var label = "late"

	func _init():
		label += "r"
		super(label)


class Silent extends Base:
	func _init():
		print("silent")


func test():
	for made in [First.new(), Late.new(), Silent.new()]:
		prints(made.speak(), made.own_kind())
		made.free()
