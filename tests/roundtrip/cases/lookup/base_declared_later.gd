extends Own


class Early extends Holder.Late:
	func twice() -> int:
		return size * 2 + STEP


class Holder:
	class Sooner extends Late:
		func _init():
			size = 4

	class Late:
		const STEP = 1
		var size := 3

		func _init():
			pass


class Own extends Deep:
	class Deep:
		func greet() -> String:
			return "deep"


func test():
	prints(greet(), Early.new().twice(), Holder.Sooner.new().size)
