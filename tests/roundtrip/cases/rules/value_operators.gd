var place := Vector2(1, 2)


func nudge() -> Vector2:
	place = Vector2(100, 100)
	return Vector2.ONE


func itself():
	print("once")
	return self


func test():
	place += Vector2.ONE * 2
	place = place + nudge()
	itself().place -= -Vector2.ONE
	var count := 7
	count /= 2
	prints(place, count, 7 / 2, "%s!" % count, [1] + [2], [1] == [1], 2 in [2], "a" in { "a": 1 })
