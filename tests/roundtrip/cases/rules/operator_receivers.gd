enum Mode { WALK, RUN }

var mode := Mode.WALK

func test():
	var cell: Vector2i = Vector2i.ONE + 2 * Vector2i(1, 2)
	print(cell)
	mode = 5 as Mode
	describe()
	choose(mode)

func describe():
	if mode == Mode.WALK:
		print("walk")
	elif mode == Mode.RUN:
		print("run")
	else:
		print(mode in [5])

func choose(given: Mode):
	match given:
		Mode.WALK, Mode.RUN:
			print("known")
		_:
			print(given in [6])
