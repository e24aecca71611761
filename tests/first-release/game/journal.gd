extends Node

var lines: Array[String] = []


func note(line: String) -> void:
	lines.append(line)


func summary() -> String:
	return "; ".join(lines)
