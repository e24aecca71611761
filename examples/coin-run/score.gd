extends Node

var best := 0
var points := 0:
	set(value):
		points = value
		best = maxi(best, value)
