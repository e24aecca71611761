var on := true


func test():
	var all := [
		func():
			var unused := 1
			, # after a comma of its own
		func(): # on an empty body
			pass,
		func(): print("last"),
	]
	if on:
		if on == false:
			print(on == false)
	match all:
		[..]: print("any") # on an arm of one line
	all[2].call()
