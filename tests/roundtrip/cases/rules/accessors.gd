var plain: int:
	get:
		return plain + 1
	set(value):
		plain = value * 2
var clamped := 5:
	set(value):
		clamped = mini(value, self.clamped * 2)
	get:
		return clamped + 1
var named = 1:
	set = set_named
static var shared := 0:
	set(value):
		shared = value + 1


func set_named(value):
	named = -value


func test():
	plain = 2
	clamped = 50
	named = 3
	shared = 1
	prints(plain, clamped, named, shared)
