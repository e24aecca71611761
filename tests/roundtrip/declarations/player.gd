class_name Player
extends Node
## The hero.

signal moved(state: State)

#region Tuning

## Pixels a second.
const SPEED = 200.0
const RUN = SPEED * 2 # With the key held.
const NAMES: Array[String] = ["idle", "run"]
const COSTS: Dictionary[String, int] = {"run": 2}
const STEPS = [1, 2, 3]
const KEYS = {State.IDLE: "i"}
const Bag = preload("bag.gd")
enum State { IDLE, RUN }
#endregion

static var fastest = RUN

var state: State = State.IDLE
var bag: Bag = Bag.new()


func go(SPEED: int) -> State:
	var speed = Player.SPEED
	speed += SPEED
	print(speed, NAMES.has("run"), COSTS["run"], STEPS.size(), KEYS[state], STEPS.is_read_only())
	return State.RUN
