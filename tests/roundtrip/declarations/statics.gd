extends RefCounted


class Base:
	static func name_of():
		return "base"

	static func ask():
		return [name_of(), Base.name_of()]


class Sub extends Base:
	static func name_of():
		return "sub"

	func tell():
		return ask()


func test():
	print(Sub.new().tell(), Sub.ask())
