extends "res://project/creature.gd"

signal hurt(amount: int)

const ARMOUR = 2

static var count := 0
var shield := 1


static func census() -> int:
	return count


func max(a, _b):
	return a


func test():
	count += 1
	hurt.connect(func(amount): print("hurt by ", amount))
	hurt.emit(ARMOUR + LEGS)
	health -= shield
	name = "Bat"
	prints(health, name, census(), describe(), NOTIFICATION_READY, KEY_A, is_inside_tree())
	# The global function wins over the method.
	prints(max(1, 2), self.max(1, 2))
	var shield = 9
	prints(shield, self.shield)
