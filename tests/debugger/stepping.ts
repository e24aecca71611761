import assert from "node:assert/strict";

import { Session, scene, test } from "./session";

test("a step is one line of TypeScript, whatever that becomes", async (context) => {
  const session = new Session(context, {
    "ts/main.ts": `export class _Main extends Node {
  _ready(): void {
    const name = this.get_parent()?.get_parent()?.name ?? "none"; // @chain
    const all: int[] = range(20000); // @range
    const doubled = all.map((item) => item * 2).filter((item) => item > 3); // @loops
    if (name === "none") print("orphan"); // @inline
    switch (all.length) { // @switch
      case 2:
        print("two");
        break;
      case 20000:
        print(doubled[0]); // @case
    }
    const few = [2, 1]; // @few
    const at = few.findLastIndex(this.#isEven); // @support
    this.count(at); // @call
    for (const item of few) { // @for
      print(item); // @body
    }
    this.get_tree().quit(); // @last
  }

  #isEven(item: int): boolean {
    return item % 2 === 0; // @even
  }

  count(from: int): void {
    const add = () => (from += 1); // @first
    add();
  }
}`,
  });
  await session.start({ chain: {} });
  assert.equal(await session.stop(), "breakpoint chain");
  await session.walk(
    ["next", "step range"],
    ["next", "step loops"],
    ["next", "step inline"],
    ["next", "step switch"],
    ["next", "step case"],
    ["next", "step few"],
    ["next", "step support"],
    ["stepIn", "step even"],
  );
  assert.deepEqual(session.frames.map(({ name }) => name), ["#isEven", "_ready"]);
  await session.breakAt("ts/main.ts", { call: {} });
  await session.walk(
    ["continue", "breakpoint call"],
    ["stepIn", "step first"],
    ["stepOut", "step for"],
    ["next", "step body"],
    ["next", "step body"],
    ["next", "step last"],
    ["continue", "terminated"],
  );
});

test("a step over an await waits for the same object", async (context) => {
  const session = new Session(context, {
    "ts/main.ts": `export class _Main extends Node {
  go = gd.signal<[]>();
  frames = 0;

  _ready(): void {
    const [early, late] = [new Waiter(), new Waiter()];
    this.add_child(early);
    this.add_child(late);
    early.wait("early", this);
    late.wait("late", this);
  }

  _process(_delta: float): void {
    if (++this.frames === 3) this.go.emit();
  }
}

class Waiter extends Node {
  async wait(who: string, main: _Main): Promise<void> {
    await main.go; // @await
    await this.pass_frame(); // @nested
    print(who); // @after
  }

  async pass_frame(): Promise<void> {
    await this.get_tree().process_frame; // @inner
  }
}`,
  });
  await session.start({ await: { condition: "who === 'late'" } });
  assert.equal(await session.stop(), "breakpoint await");
  await session.walk(["next", "step nested"], ["stepIn", "step inner"], ["next", "step after"]);
  assert.equal(await session.evaluate("who"), '"late"');
});

test("breakpoints move to code, test conditions and log", async (context) => {
  const session = new Session(context, {
    "ts/main.ts": `export class _Main extends Node {
  _ready(): void {
    // @comment
    const seen: int[] = []; // @code
    for (const item of [1, 2, 3]) {
      if (item > 0) seen.push(item); // @inline
      print(item); // @logged
    }
    print(seen); // @broken
    this.get_tree().quit();
  }
} // @end`,
    "notes.txt": "@note",
  });
  await session.launch();
  const placed = await session.breakAt("ts/main.ts", {
    comment: {},
    inline: { condition: "item === 2" },
    logged: { logMessage: "log {item * 2} of {seen}" },
    broken: { condition: "missing > 1" },
    end: {},
  });
  assert.deepEqual(placed.map(({ line }) => line), [4, 6, 7, 9, undefined]);
  assert.equal((await session.breakAt("notes.txt", { note: {} }))[0].verified, false);
  await session.client.configurationDoneRequest();
  assert.equal(await session.stop(), "breakpoint code");
  await session.walk(["continue", "breakpoint inline"], ["continue", "breakpoint broken"]);
  assert.deepEqual(session.output().match(/^log .*/gm), [
    "log 2 of [1]",
    "log 4 of [1, 2]",
    "log 6 of [1, 2, 3]",
  ]);
  await session.printed(/condition failed: `missing` is not defined/);
});

test("statements that share a line of the script are told apart", async (context) => {
  const session = new Session(context, {
    "ts/main.ts": `export class _Main extends Node {
  _ready(): void {
    for (const item of [1, 2, 3]) {
      switch (item) {
        case 2:
          print("two"); // @case
          break;
        default:
          print("other");
      }
      if (item > 2)
        print(item); // @branch
    }
    let sum = 0;
    for (const part of [5, 6, 7]) sum += part; // @loop
    const all: int[] = range(20000);
    const doubled = all.map((item) => item * 2); // @map
    const halves = [8].map(
      (item) =>
        item >> 1, // @arrow
    );
    print( // @print
      sum,
      doubled.length, // @argument
      halves,
    );
    this.get_tree().quit();
  }
}`,
  });
  const loop = { condition: "sum === 11" };
  await session.start({ case: {}, branch: {}, loop, map: {}, arrow: {}, argument: {} });
  assert.deepEqual([await session.stop(), await session.evaluate("item")], ["breakpoint case", "2"]);
  for (const [mark, name, value] of [
    ["branch", "item", "3"],
    ["loop", "sum", "11"],
    ["map", "sum", "18"],
    ["arrow", "item", "8"],
    ["print", "halves", "[4]"],
  ]) {
    await session.walk(["continue", `breakpoint ${mark}`]);
    assert.equal(await session.evaluate(name), value);
  }
  await session.walk(["continue", "terminated"]);
});

test("GDScript is debugged as it is, in another scene and on another thread", async (context) => {
  const session = new Session(context, {
    "ts/sums.ts": "export function twice(value: int): int {\n  return value * 2; // @twice\n}",
    "other.tscn": scene("plain, old.gd"),
    "plain, old.gd": `extends Node
var lives := 3
func work(count: int) -> void:
	print(preload("res://sums.gd").twice(count))  # @work
func _process(_delta: float) -> void:
	if Engine.get_process_frames() < 2 or not FileAccess.file_exists("res://go"):
		return
	var thread := Thread.new()
	thread.start(work.bind(4))
	thread.wait_to_finish()
	get_tree().quit(3)
`,
  });
  await session.launch({ scene: "res://other.tscn" });
  await session.client.configurationDoneRequest();
  assert.match(await session.stop("pause"), /^pause plain, old.gd:/);
  await session.breakAt("plain, old.gd", { work: {} });
  session.game.write("go", "");
  await session.walk(["continue", "breakpoint work"]);
  assert.notEqual(session.threadId, 1);
  assert.deepEqual(await session.values("Locals"), { count: "4", self: "GodotObject" });
  assert.equal(await session.evaluate("count + lives"), "7");
  await session.walk(["stepIn", "step twice"], ["continue", "terminated"]);
  assert.equal((await session.event("exited")).exitCode, 3);
});

test("a game in which no script runs can be paused", async (context) => {
  const session = new Session(context, {
    "ts/main.ts": 'export class _Main extends Node { _ready(): void { print("up"); } }',
  });
  await session.start();
  await session.printed(/^up/);
  await session.walk(["pause", "pause"]);
});
