@tool
extends EditorPlugin
## Does in a headless editor what a user would, and prints what it finds.


func _enter_tree() -> void:
	if OS.has_environment("DRIVE"):
		_drive.call_deferred()


func _drive() -> void:
	await _settle()
	await call(OS.get_environment("DRIVE"))
	print("@@ done")
	get_tree().quit()


func _work() -> void:
	EditorInterface.open_scene_from_path("res://main.tscn")
	EditorInterface.edit_script(load("res://main.gd"))
	DirAccess.make_dir_absolute("res://ts/new")
	_write("res://ts/new/word.ts", 'export class Word extends Node { static TEXT = "@@ fresh"; }')
	_replace("res://ts/main.ts", '"@@ stale"', "Word.TEXT")
	_replace("res://ts/main.ts", "export", 'import { Word } from "./new/word"; export')
	await _play()

	_replace("res://ts/main.ts", "quit();", "quit(;")
	await _play()
	_replace("res://ts/main.ts", "quit(;", "quit();")

	# This is how the dialog for a new connection asks for a handler.
	var editor: Node = EditorInterface.get_base_control().get_parent()
	var root: Node = EditorInterface.get_edited_scene_root()
	editor.emit_signal("script_add_function_request", root, "_on_renamed", PackedStringArray())
	await _settle()
	print("@@ has the handler: ", (root.get_script() as Script).source_code.contains("_on_renamed"))

	# The dock's own move cannot be called, so this does what it does.
	DirAccess.make_dir_absolute("res://foes")
	for file: String in ["slime.gd", "slime.gd.uid"]:
		DirAccess.rename_absolute("res://" + file, "res://foes/" + file)
	EditorInterface.get_file_system_dock().files_moved.emit("res://slime.gd", "res://foes/slime.gd")
	await _settle()


func _play() -> void:
	EditorInterface.play_main_scene()
	print("@@ plays: ", EditorInterface.is_playing_scene())
	while EditorInterface.is_playing_scene():
		await get_tree().process_frame


func _settle() -> void:
	var calm_frames: int = 0
	while calm_frames < 3:
		await get_tree().process_frame
		calm_frames = (
			0 if EditorInterface.get_resource_filesystem().is_scanning() else calm_frames + 1
		)


func _replace(path: String, old: String, fresh: String) -> void:
	_write(path, FileAccess.get_file_as_string(path).replace(old, fresh))


func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
