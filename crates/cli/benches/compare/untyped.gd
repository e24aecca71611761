extends Node

const ROUNDS = 4_000

var score = 0
var place = Vector2(1, 0)
var velocity = Vector2(0, 1)


func primes():
	var found = 0
	for number in range(2, ROUNDS):
		if is_prime(number):
			found += 1
	score = found


func is_prime(number):
	var divisor = 2
	while divisor * divisor <= number:
		if number % divisor == 0:
			return false
		divisor += 1
	return true


func fractal():
	var total = 0
	for row in 30:
		for column in 30:
			total += escape_time(column / 15.0 - 1.5, row / 15.0 - 1.0)
	score = total


func escape_time(real, imaginary):
	var x = 0.0
	var y = 0.0
	var steps = 0
	while steps < 50 and x * x + y * y < 4.0:
		var next = x * x - y * y + real
		y = 2.0 * x * y + imaginary
		x = next
		steps += 1
	return steps


func orbit():
	for step in ROUNDS * 3:
		var distance = place.length()
		velocity += pull(place, distance) * 0.01
		place += velocity * 0.01
	score = roundi(place.x * 1000.0)


func pull(from, distance):
	return -from / (distance * distance * distance)
