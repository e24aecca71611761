class_name Stat
static var v = 1
static func f(): return 1
func test():
	print(self.f.get_object() == self, " ", f.get_object() == self)
