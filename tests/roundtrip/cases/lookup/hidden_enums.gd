extends RefCounted

enum Side { NEAR = 7 }


class Dialog extends Window:
	enum Mode { SAVE = 9 }

	var own: Dialog.Mode = Mode.SAVE
	var engine: Mode = MODE_MINIMIZED
	var inherited: Dialog.ProcessMode = PROCESS_MODE_ALWAYS
	var edge: Side = SIDE_TOP
	var near := Side.NEAR


func test():
	var dialog := Dialog.new()
	prints(dialog.own, dialog.engine, dialog.inherited, dialog.edge, dialog.near, Dialog.Mode.keys())
	dialog.free()
