extends Area2D

var speed = 1.0


func _on_body_entered(body):
	get_parent().add_points(5)
	body.queue_free()
