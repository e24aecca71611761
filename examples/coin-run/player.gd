class_name Player
extends Area2D

## In pixels a second.
@export var speed := 260.0


func _physics_process(delta: float) -> void:
	var direction := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	position += direction * speed * delta
	position = position.clamp(Vector2.ZERO, get_viewport_rect().size)
	if not direction.is_zero_approx():
		$Arrow.rotation = direction.angle()
