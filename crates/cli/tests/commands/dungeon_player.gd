extends SceneTree
## Plays the example game once for each argument, which lists the keys to press.


func _initialize() -> void:
	await process_frame
	for keys: String in OS.get_cmdline_user_args():
		var game: Node = (load("res://game.tscn") as PackedScene).instantiate()
		root.add_child(game)
		for key: String in keys.split(","):
			var event := InputEventAction.new()
			event.action = "ui_" + key
			event.pressed = true
			root.push_input(event)
			await process_frame
		print((game.get_node("Status") as Label).text)
		game.free()
	quit()
