# A licence, which says */ and @ts-nocheck.

@tool
extends Resource
## What the class is for.

signal changed_twice

const FIRST = 1

@export_group("Size")
@export_range(0, FIRST) var width := 0.5
@export_group("Rest")
## How the node runs.
@export var mode: Node.ProcessMode

### A banner ###
#region Kinds
enum Kind { ONE, TWO = FIRST + 4 }
#endregion

var kinds: Dictionary[Kind, Array] = {
	Kind.ONE: [] as Array[Array], # none yet
}


func test():
	@warning_ignore("integer_division")
	print(Kind.TWO / 2, kinds, { lua = 1 })
