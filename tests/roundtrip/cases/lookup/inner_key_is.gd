class_name Lock
class Key:
	pass
func fits(thing): return thing is Lock.Key
func test():
	print(fits(Key.new()))
