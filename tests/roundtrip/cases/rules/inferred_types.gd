const LOOSE = 1
const FIRM := 2
const ALSO_FIRM := 3

var kept := 1
var nothing = null


func _init() -> void:
	kept = 2


func wait() -> void:
	await Engine.get_main_loop().process_frame


func test(fraction = 2.5):
	var firm := 1
	var loose = 1
	var other := [1, "two"]
	const LOCAL := [1]
	firm = fraction
	loose = fraction
	for each: float in [1, 2]:
		other.append(each)
	prints(firm, loose, other, LOCAL.is_read_only())
	await wait()
	print("waited")
