import assert from "node:assert/strict";

import { Session, test } from "./session";

const LOOT = `export const SLOTS = 8;
let drops: int = 0;

export function drop(kinds: string[]): int {
  drops += 1;
  return drops + kinds.length; // @module
}`;

const MAIN = `import { SLOTS, drop } from "./loot";

enum Mood { Calm, Angry }

class Item {
  weight: float = 1.5;
}

export class _Main extends Node {
  #secret = "hidden";
  bag = new Map<string, int>([["gem", 2]]);
  items: Item[] = [new Item()];
  target: Node | null = null;

  get double(): int {
    return this.items.length * 2;
  }

  _ready(): void {
    const i = 100;
    for (let i = 0; i < 2; i++) print(i);
    const place = Vector2(0.1, 2);
    const turned = Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9));
    const mixed = [Color(1, 0, 0), NodePath("/a/b:c"), StringName("n"), Rect2i(1, 2, 3, 4)];
    const packed = [PackedByteArray([1, 2, 3]), PackedStringArray(["a", "bcde"]), 2 ** 40];
    const record: Record<string, int> = { "two words": 1, size: 5 };
    const cyclic: any[] = [];
    cyclic.push(cyclic);
    const huge = "x".repeat(2_000_000);
    const many: int[] = range(500);
    drop(["ore"]); // @stop
    const later = SLOTS + Mood.Angry;
    print(i, later, many.length); // @after
  }

  add(left: int, right: int): int {
    return left + right; // @add
  }

  fail(): void {
    this.target!.queue_free();
  }
}`;

test("values have their TypeScript names, open, and can be worked with", async (context) => {
  const session = new Session(context, { "ts/main.ts": MAIN, "ts/loot.ts": LOOT });
  await session.start({ stop: {}, add: {} });
  assert.equal(await session.stop(), "breakpoint stop");

  const { many, ...locals } = await session.values("Locals");
  assert.deepEqual(locals, {
    i: "100",
    place: "Vector2(0.1, 2)",
    turned: "Basis(Vector3(1, 2, 3), Vector3(4, 5, 6), Vector3(7, 8, 9))",
    mixed: '[Color(1, 0, 0, 1), NodePath("/a/b:c"), StringName("n"), Rect2i(Vector2i(1, 2), Vector2i(3, 4))]',
    packed: '[PackedByteArray([1, 2, 3]), PackedStringArray(["a", "bcde"]), 1099511627776]',
    record: '{ "two words": 1, size: 5 }',
    cyclic: "<holds itself, or is too deep to show>",
    huge: "<too large to show>",
    this: "Node /root/Main",
  });
  assert.match(many, /^\[0, 1, 2, .*, …\]$/);
  assert.equal((await session.values("Locals", "many"))[499], "499");
  const own = await session.values("Locals", "this");
  assert.deepEqual([own["#secret"], own.bag, own.double], ['"hidden"', "{ gem: 2 }", "2"]);
  assert.equal((await session.values("Locals", "this", "items", "0")).weight, "1.5");
  assert.equal((await session.values("Statics")).Mood, "{ Calm: 0, Angry: 1 }");

  const answers: [string, string][] = [
    ["i > 99 ? `${this.#secret}!` : 0", '"hidden!"'],
    ["this.target?.name.length ?? this.double", "2"],
    ['this.bag.get("gem")! + this.bag.size + record.size', "8"],
    ["this.items[0].weight * 2 + 7 / 2", "6.0"],
    ["many.includes(499) && huge.length() > 0", "true"],
    ["!huge", "! Godot has not sent a value: too large to show"],
    ["SLOTS + Mood.Angry", "9"],
    ["this.name", 'StringName("Main")'],
    ["this.get_parent().get_child(0) === this", "true"],
    ["gd.ops.mul(place, 10).y + Math.max(1, -2)", "21.0"],
    ["[Vector2.UP, Color.RED, Node.PROCESS_MODE_ALWAYS]", "[Vector2(0, -1), Color(1, 0, 0, 1), 3]"],
    ["Engine.is_editor_hint()", "false"],
    ['this.#secret.begins_with("\\"\\n\\\\é")', "false"],
    // It has a breakpoint, which the call passes.
    ["this.add(i, -1)", "99"],
    ["many.pop_back() + many.length", "998"],
    ["later", "! `later` is not defined here"],
    ["i = 1", "! the debugger cannot evaluate an assignment"],
    ["this.target.name", '! null has no "name"'],
    ["this.fail()", "! Cannot call method 'queue_free' on a null value."],
  ];
  for (const [expression, expected] of answers) {
    assert.equal(await session.evaluate(expression), expected, expression);
  }
  assert.match(await session.evaluate("this.nothing()"), /^! /);
  assert.match(await session.evaluate("this.add(1, 2)", 0, "hover"), /^! /);

  await session.walk(["stepIn", "step loot.ts:5"], ["next", "step module"]);
  assert.deepEqual(await session.values("Statics"), { SLOTS: "8", drops: "1" });
  assert.equal(await session.evaluate("drops + kinds.find('ore') + kinds.length"), "2");
  assert.equal(await session.evaluate("i", 1), "100");
  assert.doesNotMatch(session.output(), /encode.variant/);
  await session.walk(["stepOut", "step main.ts:32"], ["next", "step after"]);
});
