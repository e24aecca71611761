class Base extends Node2D:
	func close(): self.hide()
class Fader extends Base:
	@warning_ignore("native_method_override")
	func hide(): print("fade")
func test():
	var f = Fader.new()
	f.close()
	print(f.visible)
