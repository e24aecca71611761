# In `Twig`, the name `Twig` means the class of the other file.
const Nest = preload("3d nest.d.gd")


class Twig extends Nest.Twig:
	static var made := 1

	func count() -> int:
		return made


func test():
	print(Twig.new().count())
