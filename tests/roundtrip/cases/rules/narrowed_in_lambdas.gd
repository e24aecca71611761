class Unit:
	var level := 1

class Runner extends Unit:
	var speed := 7

func steady(unit: Unit):
	if unit is Runner:
		print([2, 4].map(func(length): return unit.speed / length))

func assigned_below(unit: Unit):
	if unit is Runner:
		var half := func(): return unit.speed / 2
		unit = Unit.new()
		print(half.call(), unit.level)

func assigned_above(unit: Unit):
	if unit == null:
		unit = Runner.new()
	if unit is Runner:
		print((func(): return unit.speed % 4).call())

func assigned_by_a_loop(units: Array[Unit]):
	var unit: Unit
	for next in units:
		unit = next
		if unit is Runner:
			print((func(): return unit.speed / 3).call())

func assigned_by_an_arm(unit: Unit, kinds: Array):
	match kinds:
		[var first, ..]:
			unit = first
	if unit is Runner:
		print((func(): return unit.speed / 5).call())

func test():
	steady(Runner.new())
	assigned_below(Runner.new())
	assigned_above(null)
	assigned_by_a_loop([Unit.new(), Runner.new()])
	assigned_by_an_arm(null, [Runner.new()])
