extends SceneTree
## Prints the ratio of the two scripts' times for each loop. They take turns to go first.


func _init() -> void:
	var runners: Array[Node] = [load("res://original.gd").new(), load("res://rebuilt.gd").new()]
	for turn in 200:
		for loop: String in ["members", "numbers", "strings"]:
			var times: Array[float] = [0.0, 0.0]
			for side: int in [turn % 2, 1 - turn % 2]:
				var start := Time.get_ticks_usec()
				runners[side].call(loop)
				times[side] = Time.get_ticks_usec() - start
			prints(loop, times[1] / times[0])
	for runner in runners:
		runner.free()
	quit()
