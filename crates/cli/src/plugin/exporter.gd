@tool
extends EditorExportPlugin
## Builds before an export, and leaves the TypeScript tooling out of it.

const TOOLING: Array[String] = [
	"res://addons/gdts/*",
	"*/node_modules/*",
	"*/gdts.json",
	"*/gdts.*.json",
	"*/tstogd.json",
	"*/tsconfig.json",
	"*/tsconfig.*.json",
	"*/package.json",
	"*/package-lock.json",
	"*.d.ts",
]

## Builds, and returns what went wrong.
var build: Callable


## Plugins run in the order of their names, and the one called GDScript takes every script.
func _get_name() -> String:
	return "Before GDScript: gdts"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	var problem: String = build.call()
	# An export cannot be stopped, but one from the command line can end in a failure.
	if not problem.is_empty() and DisplayServer.get_name() == "headless":
		(Engine.get_main_loop() as SceneTree).quit.call_deferred(1)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if TOOLING.any(func(pattern: String) -> bool: return path.match(pattern)):
		skip()
