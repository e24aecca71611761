extends RefCounted

var count = 0
var ratio = 1
var early = read_late()
var late = 7
var named = 1


func test():
	var total = 0.0
	var step = 1
	var absent = null
	var generator = RandomNumberGenerator.new()
	var node = Node.new()
	var items = [1, 2]
	var first = items[0]
	for i in 4:
		total += scale(i, 0.5)
		step *= 2
		count += 1
	ratio = 0.5
	absent = 3
	set("named", "text")
	generator.seed = step
	print(total, step, absent, count, ratio, early, late, named, first, half(5), half(5.0))
	print(quiet(), only_dead_code(2), deferred(1), callv("deferred", [1.5]))
	var copy = node
	node.free()
	keep(copy)
	log_it("done")


func read_late():
	return late


func scale(number, factor):
	return number * factor


func half(number):
	return number / 2


func quiet():
	pass


func only_dead_code(number):
	if count < 0:
		return number.length()
	return 0


func deferred(number):
	return number


func keep(object):
	print(is_instance_valid(object))


func log_it(text):
	print(text)
