extends RefCounted

enum Mode { WALK, RUN, SWIM }


func literals(fast: bool) -> void:
	var one = 1
	var two = 2
	var seven = 7
	var word = "a"
	var blank = ""
	var side = 1 if fast else -1
	var other = 3 if fast else 4
	var tag = "x" if fast else "y"
	var mode = Mode.RUN
	var odd: Mode = seven
	var again = one
	print(one == two, one == 2, again != 5, word == "b", mode == Mode.SWIM, odd)
	print(side == 1, side == 0, side == other)
	if blank:
		print(blank.to_upper())
	if not word:
		print(word.to_upper())
	if tag == "x":
		print("x")
	elif tag == "y":
		print("y")
	else:
		print(tag.to_upper())
	match one:
		1:
			print("one")
		2:
			print("two")
	var key = "size"
	var counts = {"size": 3}
	var count: int = counts[key]
	print(count)


func aliases(thing: RefCounted, mode: Mode, value) -> void:
	var is_counted = thing is RefCounted
	var is_missing = thing == null
	var is_running = mode == Mode.RUN
	var is_resource = value is Resource
	var same = thing
	if not is_counted:
		print(thing.get_class())
	if is_missing:
		print(thing.get_class())
	if not same:
		print(thing.get_class())
	if is_running:
		print(mode == Mode.WALK)
	if is_resource:
		print(value.no_such_member)


func test():
	literals(true)
	aliases(self, Mode.RUN, 1)
