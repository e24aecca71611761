extends SceneTree
## Prints both scripts' times for each loop that is named after `--`. They take turns to go first.


func _init() -> void:
	var runners: Array[Node] = [load("res://original.gd").new(), load("res://rebuilt.gd").new()]
	for turn in 200:
		for loop in OS.get_cmdline_user_args():
			var times: Array[int] = [0, 0]
			for side: int in [turn % 2, 1 - turn % 2]:
				var start := Time.get_ticks_usec()
				runners[side].call(loop)
				times[side] = Time.get_ticks_usec() - start
			if runners[0].get(&"score") == runners[1].get(&"score"):
				prints(loop, times[0], times[1])
	for runner in runners:
		runner.free()
	quit()
