extends RefCounted

enum Way { LEFT, RIGHT }
enum Other { UP, DOWN }


func test():
	var word: String = "left"
	if word == "right":
		match word:
			"left": print("never")
			"right": print("right")
	var side: Way = Way.RIGHT
	match side:
		Way.LEFT: print("left")
		Other.DOWN: print("down")
	var half: float = 1.0
	match half:
		1: print("int")
		1.0:
			var text := "float"
			print(text)
