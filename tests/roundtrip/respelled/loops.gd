extends RefCounted


func test():
	var ratios: Array[float] = [1.5]
	var counts := PackedInt32Array([3])
	# Each variable keeps its type, and so converts what it is given.
	for stated: float in ratios:
		stated = 2
		print(stated)
	for unstated in ratios:
		unstated = 2
		print(unstated)
	for stated: int in counts:
		stated = 2.5
		print(stated)
	for unstated in counts:
		unstated = 2.5
		print(unstated)
	for stated: int in 1:
		stated = 2.5
		print(stated)
	for unstated in 1:
		unstated = 2.5
		print(unstated)
	# Here only the annotation gives it one.
	var loose = [ratios][0]
	for stated: float in loose:
		stated = 2
		print(stated)
	for unstated in loose:
		unstated = 2
		print(unstated)
