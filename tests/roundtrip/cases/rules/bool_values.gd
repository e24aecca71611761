func test():
	var text = ""
	var number = 3
	var either = text or number
	var compared := number > 1 and number < 5
	if text or number:
		prints(either, compared, not (text and number), [number and 4])
