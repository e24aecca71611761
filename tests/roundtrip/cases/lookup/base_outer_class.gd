class Kit:
	class Tool:
		pass
	class Bolt:
		var size = 4
class Wrench extends Kit.Tool:
	func fit(): return Kit.Bolt.new().size
func test():
	print(Wrench.new().fit())
