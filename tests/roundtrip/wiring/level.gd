extends Node2D

@onready var hero: Hero = $Hero


func _ready() -> void:
	print(hero.get_node("%Label"), $Hero/Body/Sprite)


func _on_hero_hurt(_amount: int) -> void:
	pass
