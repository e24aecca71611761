@tool
extends RefCounted
## Finds and runs the gdts command.

const PLATFORMS: Dictionary = {"Windows": "win32", "macOS": "darwin", "Linux": "linux"}


## The path of gdts, or nothing on a machine without it.
static func find() -> String:
	var file: String = "gdts.exe" if OS.get_name() == "Windows" else "gdts"
	var candidates: PackedStringArray = [OS.get_environment("GDTS_PATH")]
	var folder: String = ProjectSettings.globalize_path("res://").trim_suffix("/")
	while folder != folder.get_base_dir():
		candidates.append_array(_in_package(folder, file))
		folder = folder.get_base_dir()
	for entry: String in _search_path():
		candidates.append(entry.path_join(file))
		candidates.append_array(_in_package(entry, file))
	for candidate: String in candidates:
		if candidate.is_absolute_path() and FileAccess.file_exists(candidate):
			return candidate
	return ""


## Returns what went wrong. That is nothing after a success, and on a machine without gdts.
static func run(verb: String) -> String:
	var program: String = find()
	if program.is_empty():
		return ""
	var output: Array[String] = []
	var project: String = ProjectSettings.globalize_path("res://")
	var status: int = OS.execute(_as_word(program), [verb, _as_word(project)], output, true)
	if status == 0:
		return ""
	return "`gdts %s` has failed.\n%s" % [verb, "".join(output).strip_edges()]


## The binaries of the npm package, which run without Node.
static func _in_package(folder: String, file: String) -> PackedStringArray:
	var package: String = folder.path_join("node_modules/gdts")
	var processor: String = "arm64" if OS.has_feature("arm64") else "x64"
	var platform: String = "%s-%s" % [PLATFORMS.get(OS.get_name(), ""), processor]
	return [
		package.path_join("binaries").path_join(platform).path_join(file),
		package.path_join("bin/gdts.exe"),
	]


static func _search_path() -> PackedStringArray:
	if OS.get_name() == "Windows":
		return OS.get_environment("PATH").split(";", false)
	var folders: PackedStringArray = OS.get_environment("PATH").split(":", false)
	# An editor that is started from the desktop lacks what a shell adds.
	folders.append(OS.get_environment("HOME").path_join(".cargo/bin"))
	return folders


## Outside Windows, Godot hands each word to a shell in double quotes.
static func _as_word(text: String) -> String:
	if OS.get_name() == "Windows":
		return text
	for special: String in ["\\", '"', "$", "`"]:
		text = text.replace(special, "\\" + special)
	return text
