extends Node
## Plays one duel, prints how it went, and quits.

const Rules := preload("res://rules.gd")

@onready var knight: Knight = $Knight


func _ready() -> void:
	var troll := Fighter.new()
	troll.name = "Troll"
	add_child(troll)
	troll.fell.connect(func(at: Vector2) -> void: Journal.note("fell at %s" % at))
	while troll.health > 0:
		knight.strike(troll)
		await get_tree().process_frame
	Journal.note("reward %d" % Rules.reward(knight.blows))
	print(Journal.summary())
	get_tree().quit()
