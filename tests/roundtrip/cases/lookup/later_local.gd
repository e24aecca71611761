class_name Later
enum Kind { A }
func test():
	var a: Later.Kind = Later.Kind.A
	var Kind = 2
	print(a, Kind)
