extends SceneTree
## Loads each script that scripts.json names, so that Godot prints its errors.


func _initialize() -> void:
	var folder: String = OS.get_cmdline_user_args()[0]
	var listed: String = FileAccess.get_file_as_string(folder.path_join("scripts.json"))
	for path: String in JSON.parse_string(listed):
		@warning_ignore("return_value_discarded")
		load("res://" + path)
	printerr("gdts: loaded")
	# The game's autoloads are in the tree by now, and must not start.
	for autoload: Node in root.get_children():
		root.remove_child(autoload)
	quit()
