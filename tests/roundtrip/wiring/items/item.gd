class_name Item
extends Resource

@export var price := 1
@export var title := ""
