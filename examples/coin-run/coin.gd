class_name Coin
extends Area2D

signal collected(worth: int)

const RADIUS := 8.0

var worth := 5 if randf() < 0.2 else 1


func _ready() -> void:
	area_entered.connect(_on_area_entered)


func _draw() -> void:
	draw_circle(Vector2.ZERO, RADIUS, Color.GOLD if worth == 1 else Color.HOT_PINK)


func _on_area_entered(area: Area2D) -> void:
	if area is Player:
		area_entered.disconnect(_on_area_entered)
		collected.emit(worth)
		await create_tween().tween_property(self, ^"scale", Vector2.ZERO, 0.15).finished
		queue_free()
