import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

import { GDTS, Game, Inbox, Session, test } from "./session";

const FAILING = `export class _Main extends Node {
  _ready(): void {
    this.fail(); // @call
    this.get_tree().quit(4);
  }

  fail(): void {
    const nothing: any = null;
    nothing.explode(); // @error
  }
}`;

const LIVE = {
  "ts/rules.ts": "export const STEP = 1;",
  "ts/main.ts": `import { STEP } from "./rules";

export class _Main extends Node {
  count: int = 0;

  _ready(): void {
    print("process ", OS.get_process_id());
  }

  _process(_delta: float): void {
    this.count += 1;
    if (this.count % 5 === 0) {
      print("before ", this.count, " by ", STEP); // @print
    }
  }
}`,
};

function numberIn(line: string): number {
  return Number(/\d+/.exec(line)?.[0]);
}

/** Fails only by the test's time limit. */
async function gone(id: number): Promise<void> {
  for (;;) {
    try {
      process.kill(id, 0);
    } catch {
      return;
    }
    await setTimeout(20);
  }
}

test("an error stops the game, and is printed at its line", async (context) => {
  const session = new Session(context, { "ts/main.ts": FAILING });
  await session.start();
  assert.equal(await session.stop(), "exception error");
  assert.match(await session.evaluate("this.nothing()"), /^! .*'nothing'/);
  await session.printed(/at: .*fail \(.*main\.ts:9\)/);
  await session.walk(["continue", "terminated"]);
  assert.equal((await session.event("exited")).exitCode, 4);
});

test("without debugging, nothing stops the game", async (context) => {
  const session = new Session(context, { "ts/main.ts": FAILING });
  await session.launch({ noDebug: true });
  await session.breakAt("ts/main.ts", { call: {} });
  await session.client.configurationDoneRequest();
  assert.equal(await session.stop(), "terminated");
});

test("a build's error fails the launch, and wrong requests are refused", async (context) => {
  const session = new Session(context, { "ts/main.ts": "export class {" });
  await assert.rejects(session.launch(), /the build has errors/);
  await session.printed(/main\.ts:1:/);
  await assert.rejects(session.client.send("launch", { args: "--headless" }), /are wrong/);
  await assert.rejects(session.client.send("launch", { project: session.game.home }), /project/);
  await assert.rejects(session.client.nextRequest({ threadId: 1 }), /not stopped/);
  await assert.rejects(session.client.variablesRequest({ variablesReference: 0 }), /moved on/);
  await assert.rejects(session.client.send("disassemble"), /does not support/);
});

test("a session swaps a saved file in once the game continues", async (context) => {
  const session = new Session(context, LIVE);
  await session.start({ print: {} });
  const id = numberIn(await session.printed(/^process/));
  assert.equal(await session.stop(), "breakpoint print");

  session.game.replace("ts/main.ts", '    if (this.count % 5', '    print("new");\n    if (this.count % 5');
  await session.printed(/takes the new code when it continues/);
  await session.breakAt("ts/main.ts", { print: {} });
  await session.walk(["continue", "breakpoint print"]);
  assert.equal(await session.evaluate("this.count"), "10");
  await session.printed(/^new/);

  await session.client.terminateRequest();
  await session.event("terminated");
  assert.throws(() => process.kill(id, 0));
});

test("run --watch keeps the state, and takes Godot along when it is killed", async (context) => {
  const [game, lines] = [new Game(LIVE), new Inbox<string>()];
  const run = spawn(GDTS, ["run", "--watch", "--", "--headless"], { cwd: game.root, env: game.environment });
  context.after(() => {
    context.diagnostic(lines.items.slice(-20).join("\n"));
    run.kill();
    game.remove();
  });
  for (const input of [run.stdout, run.stderr]) {
    createInterface({ input }).on("line", (line) => lines.add(line));
  }
  const printed = (pattern: RegExp): Promise<string> => lines.take((line) => pattern.test(line));
  const id = numberIn(await printed(/^process/));
  await printed(/^before 5 /);

  game.replace("ts/main.ts", "before", "after");
  assert.ok(numberIn(await printed(/^after/)) > 5);
  game.replace("ts/rules.ts", "1", "2");
  await printed(/by 2$/);
  game.replace("ts/main.ts", "count: int = 0;", "count: int = ;");
  await printed(/keeps its code/);
  game.replace("ts/main.ts", "count: int = ;", "count: int = 0;\n  fresh: int[] = [];");
  await printed(/^Restart the game: in ts.main.ts, `fresh` is new/);
  game.replace("ts/main.ts", "// @print", "this.fresh.append(1);");
  await printed(/at: .*main\.ts:14\)/);
  await printed(/at: .*main\.ts:14\)/);

  run.kill("SIGKILL");
  await once(run, "exit");
  await gone(id);
});
