func test():
	var places: Dictionary[StringName, Vector2] = {&"home": Vector2.ONE}
	places[&"home"] += Vector2.RIGHT
	print(places)
