extends RefCounted

var mixed = 0
var health = null


func test():
	mixed = "none"
	print(show(1), show("a"), show([1]), show(Vector2.ONE), mixed)
	print(call("by_name", 2.5), by_name(1), maybe(true), maybe(false))
	var data = JSON.parse_string('{"name": "a/b.txt", "other": 3}')
	print(file_of(data["name"]), echo(data["other"]), echo("text"))
	print(length_of("abc"), length_of([1]), area(null), area(Vector2(2, 3)))
	health = 5
	health -= 2
	print(health * 2)


func show(value):
	return str(value)


func by_name(number):
	return number * 2


func maybe(is_given):
	if is_given:
		return 1


func file_of(path):
	return path.get_file()


func echo(value):
	return value


func length_of(value):
	if value is String:
		return twice(value).length()
	return value.size()


func twice(text):
	return text + text


func area(size):
	if size:
		return size.x * size.y
	return 0.0


func never_called(value):
	return value


var is_ready := false:
	set(value):
		is_ready = value

var fixed = "name":
	set(_value):
		return
