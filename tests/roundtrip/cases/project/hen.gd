class_name Hen
extends "creature.gd"

const Nest = preload("res://project/3d nest.d.gd")

var mood: Mood = Mood.ANGRY


func test():
	var egg := Egg.new()
	egg.layer = self
	var chick := egg.hatch()
	var twig: Nest.Twig = Nest.Twig.new()
	prints(chick.mood, Registry.origin * 2, twig.length, load("uid://b1f3k2m4n5p6q") == Nest)
	chick.free()
