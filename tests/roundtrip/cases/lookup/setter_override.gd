class A:
	var hp = 0: set = set_hp
	func set_hp(v): hp = v
class B extends A:
	func set_hp(v): hp = v * 2
func test():
	var b = B.new()
	b.hp = 2
	print(b.hp)
