extends Node

var origin := Vector2(3, 4)
