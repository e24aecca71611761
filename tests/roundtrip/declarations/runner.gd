extends Player

const BONUS = SPEED + 1
enum Gait { WALK = State.RUN, TROT }

var last: State = State.RUN


func test():
	var speed = Player.SPEED
	speed = BONUS
	var player: Player = self
	var pouch: Player.Bag.Pouch = Player.Bag.Pouch.new()
	print(speed, player.SPEED, RUN, Gait.TROT, go(1) == last, Bag.LIMIT, bag.LIMIT, pouch.room())
	match last:
		State.IDLE:
			print("idle")
		Player.State.RUN:
			print("run")
