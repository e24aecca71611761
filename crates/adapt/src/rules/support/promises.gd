static func _ts_promise_all(tasks: Array) -> Array:
	var results := _ts_array_new([tasks.size()])
	var note := func(index: int, result: Variant) -> void: results[index] = result
	await _ts_wait_for(tasks, tasks.size(), note)
	return results


static func _ts_promise_race(tasks: Array) -> Variant:
	var results := []
	await _ts_wait_for(tasks, 1, func(_index: int, result: Variant) -> void: results.append(result))
	return results[0]


## Starts every task, each a signal or a function, and waits until so many have ended.
static func _ts_wait_for(tasks: Array, count: int, note: Callable) -> void:
	var gate := RefCounted.new()
	gate.add_user_signal("opened")
	var missing := [count]
	for index: int in tasks.size():
		var end := func(result: Variant) -> void:
			note.call(index, result)
			missing[0] -= 1
			if missing[0] == 0:
				gate.emit_signal("opened")
		_ts_run_task(tasks[index], end)
	if missing[0] > 0:
		await Signal(gate, "opened")


static func _ts_run_task(task: Variant, end: Callable) -> void:
	end.call(await task.call() if task is Callable else await task)


## For each value, a function that calls `start` as `map` would.
static func _ts_tasks(values: Array, start: Callable) -> Array:
	start = _ts_taking(start, 3)
	var tasks := []
	for index: int in values.size():
		tasks.append(start.bind(values[index], index, values))
	return tasks
