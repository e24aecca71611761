class_name Hero
enum State { IDLE, RUN }
var state: Hero.State = State.RUN
func test():
	print(state)
