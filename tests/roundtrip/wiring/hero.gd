class_name Hero
extends CharacterBody2D

signal hurt(amount: int)

const DASH = &"jump"
const ITEM = "res://items/sword.tres"

@export var speed := 100.0
@export var lives: int = 1
@export var glow := 0.0
@export var weapon: Item
@export var bag: Array[Item] = []
@export var tags: Array[String] = []
@export var player: AnimationPlayer

@onready var sprite: AnimatedSprite2D = $Body/Sprite
@onready var label := %Label as Label


func _ready() -> void:
	find_nodes()
	use_names(InputEventKey.new())
	name_members(self, self)
	do_as_it_pleases()


func find_nodes() -> void:
	get_node("Timer").stop()
	get_node(^"Sensor").hide()
	$Body.get_node("Sprite").show()
	$"../Door".show()
	get_parent().get_node("Door").show()
	get_node("/root/Score").add(1)
	var timer: Timer = get_node("Timer")
	timer.stop()


func use_names(event: InputEvent) -> void:
	print(Input.is_action_pressed("jump"), Input.is_action_just_pressed(DASH))
	print(Input.get_axis("move_left", "ui_right"), event.is_action_released(&"ui_cancel"))
	print(is_in_group("heroes"), get_tree().get_nodes_in_group("saved"))
	get_tree().call_group("doors", "open")
	sprite.play("walk")
	sprite.animation = &"idle"
	$Player.play("swing")
	player.queue("swing")
	print(sprite.animation == "walk")
	print(preload("res://art/frames.tres"), preload("items/item.gd"))
	print(load(ITEM), load("uid://bsword1"), ResourceLoader.load("res://door.tscn"))


func name_members(node: Node2D, anything) -> void:
	call("strike", 1)
	call_deferred(&"strike", 2)
	callv("strike", [3])
	node.call("heal")
	anything.call_deferred("heal")
	Score.call("add", 1)
	Callable(self, "heal").call()
	set("lives", 2)
	$Sensor.set_deferred("monitoring", false)
	emit_signal("hurt", 1)
	$Timer.connect("timeout", heal)
	Score.connect("changed", strike)
	rpc("heal")
	rpc_id(1, "heal")
	create_tween().tween_property(sprite, "modulate:a", 0.0, 1.0)
	create_tween().tween_property(self, ^"glow", 1.0, 1.0)


## None of this is a mistake, though no scene shows it.
func do_as_it_pleases() -> void:
	for number in 2:
		var slot := Node.new()
		slot.name = "Slot%d" % number
		slot.add_to_group("slots")
		add_child(slot)
	add_child(load("res://door.tscn").instantiate())
	for action in ["crouch", "item_%d" % 1]:
		InputMap.add_action(action)
	add_user_signal("cheered")
	print($Slot1, $Door, $Lamp, get_node_or_null("Hat"), Input.is_action_pressed("crouch"))
	print(get_tree().get_first_node_in_group("slots"), Input.is_action_pressed("item_1"))
	emit_signal("cheered")
	if has_node("Cape"):
		$Cape/Hood.show()
	if has_method("fly"):
		call("fly")
	if player.has_animation("bow"):
		player.play("bow")
	if ResourceLoader.exists("res://extra.tscn"):
		load("res://extra.tscn")
	label.set("theme_override_colors/font_color", Color.RED)


func strike(_force: int) -> void:
	pass


@rpc("call_local")
func heal() -> void:
	pass


func _on_timer_timeout() -> void:
	pass


func _on_sensor_body_entered(_body: Node2D) -> void:
	pass


func _on_tagged(_tag: String) -> void:
	pass


func _on_sender(_sender: Area2D) -> void:
	pass
