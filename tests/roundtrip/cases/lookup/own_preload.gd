extends RefCounted

const Own = preload("res://lookup/own_preload.gd")


static func limit() -> int:
	return 4


static func make() -> Own:
	return Own.new()


func test():
	print(Own.limit(), " ", make() is Own)
