class Twig:
	var length := 2
