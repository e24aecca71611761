extends Node2D

var bullet_scene = preload("bullet.tscn")

@onready var score = find_child("Score")


func _ready():
	score.text = "0"
	get_node("Hud").get_node("Score").visible_ratio = 1.0
	for guard in get_tree().get_nodes_in_group("guards"):
		guard.alert(self)
	var bullet = bullet_scene.instantiate()
	bullet.speed = 2.0
	add_child(bullet)


func add_points(points):
	score.text = str(points)


func report(mood):
	print(mood)
