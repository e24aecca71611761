class_name Duel
enum Side { NORTH = 5, SOUTH }
var side: Duel.Side = Duel.Side.SOUTH
func test():
	print(side)
