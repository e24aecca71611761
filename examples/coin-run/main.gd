extends Node2D
## Collect coins with the arrow keys before the time runs out.

enum State { PLAYING, OVER }

const COIN := preload("res://coin.tscn")
const COINS_AT_ONCE := 5

var state := State.PLAYING

@onready var player: Player = $Player
@onready var clock: Timer = $Clock


func _ready() -> void:
	clock.timeout.connect(func() -> void: state = State.OVER)
	start()


func _process(_delta: float) -> void:
	player.set_physics_process(state == State.PLAYING)
	match state:
		State.PLAYING:
			%Status.text = "%d points, %d seconds left" % [Score.points, ceili(clock.time_left)]
		State.OVER:
			%Status.text = "%d points (best: %d). Press Enter." % [Score.points, Score.best]
			if Input.is_action_just_pressed(&"ui_accept"):
				start()


func start() -> void:
	get_tree().call_group(&"coins", &"queue_free")
	Score.points = 0
	state = State.PLAYING
	clock.start()
	for _number: int in COINS_AT_ONCE:
		add_coin()


func add_coin() -> void:
	var coin: Coin = COIN.instantiate()
	var area := get_viewport_rect().grow(-20.0)
	coin.position = area.position + area.size * Vector2(randf(), randf())
	coin.collected.connect(_on_coin_collected)
	# A physics callback may not add an area.
	add_child.call_deferred(coin)


func _on_coin_collected(worth: int) -> void:
	Score.points += worth
	add_coin()
