extends RefCounted

signal scored(who, points)

enum Rank { LOW, HIGH }

var best = null
var names = []
var totals = {}
var label


class Player:
	var title
	var lives = 3

	func _init(given):
		title = given

	func greet(times):
		return title.repeat(times)


class Champion extends Player:
	func greet(count):
		return "%d cheers" % count


func test():
	scored.connect(_on_scored.bind(1.5))
	for player in [Player.new("ann"), Champion.new("bob")]:
		print(player.greet(2))
		scored.emit(player, player.lives)
	print(names, totals, best.title, is_over(), sign_of(-2), half(5), half(5.0))
	print(find("ann").lives, find("eve"), describe(1), describe("one"), factorial(4))
	label = names.map(func(name): return name.to_upper())
	print(label)
	promote(Rank.LOW)


func _on_scored(who, points, factor):
	if best == null or points > best.lives:
		best = who
	names.append(who.title)
	totals[who.title] = points * factor


func is_over():
	if names.is_empty():
		return false
	return true


func sign_of(number):
	if number < 0:
		return "minus"
	return "plus"


func half(number):
	return number / 2


func find(title):
	if best.title == title:
		return best
	return null


func describe(value):
	return str(value)


func factorial(number):
	return 1 if number < 2 else number * factorial(number - 1)


func promote(rank):
	print(rank == Rank.HIGH)
