// A game on the disk, and an editor's session with it.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { type TestContext, test as register } from "node:test";

import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol } from "@vscode/debugprotocol";

export const GDTS = resolve(process.env.GDTS ?? "target/debug/gdts");

/** Only a test that waits for what will never come meets this limit. */
export function test(name: string, body: (context: TestContext) => Promise<void>): void {
  void register(name, { timeout: Number(process.env.PATIENCE ?? 120) * 1000 }, body);
}

export function scene(script: string): string {
  return `[gd_scene format=3]
[ext_resource type="Script" path="res://${script}" id="1"]
[node name="Main" type="Node"]
script = ExtResource("1")
`;
}

const SET_UP: Record<string, string> = {
  "project.godot": 'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n',
  "gdts.json": '{ "style": "idiomatic", "dialect": "modern" }',
  "main.tscn": scene("main.gd"),
  // These games have no global classes, so this spares each an import.
  ".godot/global_script_class_cache.cfg": "list=[]\n",
};

/** A line is named by the `@mark` in the comment that ends it. */
export class Game {
  readonly home = mkdtempSync(join(tmpdir(), "gdts-"));
  readonly root = join(this.home, "my game");
  readonly environment = { ...process.env, XDG_DATA_HOME: this.home, XDG_CONFIG_HOME: this.home };

  constructor(files: Record<string, string>) {
    for (const [path, text] of Object.entries({ ...SET_UP, ...files })) this.write(path, text);
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  replace(path: string, old: string, fresh: string): void {
    const text = readFileSync(join(this.root, path), "utf8");
    assert.ok(text.includes(old), old);
    this.write(path, text.replace(old, fresh));
  }

  lineOf(path: string, mark: string): number {
    const lines = readFileSync(join(this.root, path), "utf8").split("\n");
    const index = lines.findIndex((line) => line.endsWith(`@${mark}`));
    assert.notEqual(index, -1, mark);
    return index + 1;
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Keeps what comes, so that no test has to be listening in time. */
export class Inbox<Item> {
  readonly items: Item[] = [];
  private wake = (): void => {};

  add(item: Item): void {
    this.items.push(item);
    this.wake();
  }

  async take(fits: (item: Item) => boolean): Promise<Item> {
    while (!this.items.some(fits)) await new Promise<void>((wake) => (this.wake = wake));
    return this.items.splice(this.items.findIndex(fits), 1)[0];
  }
}

type Wanted = Omit<DebugProtocol.SourceBreakpoint, "line">;
type Move = "continue" | "next" | "stepIn" | "stepOut" | "pause";

export class Session {
  readonly game: Game;
  readonly client: DebugClient;
  readonly events = new Inbox<DebugProtocol.Event>();
  threadId = 1;
  frames: DebugProtocol.StackFrame[] = [];

  constructor(context: TestContext, files: Record<string, string>) {
    this.game = new Game(files);
    this.client = new DebugClient(GDTS, "dap", "gdts", { env: this.game.environment }, true);
    for (const name of ["initialized", "stopped", "output", "breakpoint", "exited", "terminated"]) {
      this.client.on(name, (event: DebugProtocol.Event) => this.events.add(event));
    }
    context.after(async () => {
      context.diagnostic(this.output());
      await this.client.stop();
      this.game.remove();
    });
  }

  async launch(more: object = {}): Promise<void> {
    await this.client.start();
    await this.client.initializeRequest();
    await this.client.send("launch", { project: this.game.root, args: ["--headless"], ...more });
    await this.event("initialized");
  }

  /** Launches with breakpoints in `ts/main.ts`. */
  async start(marks: Record<string, Wanted> = {}): Promise<void> {
    await this.launch();
    await this.breakAt("ts/main.ts", marks);
    await this.client.configurationDoneRequest();
  }

  async breakAt(path: string, marks: Record<string, Wanted>): Promise<DebugProtocol.Breakpoint[]> {
    const breakpoints = Object.entries(marks).map(([mark, wanted]) => ({
      line: this.game.lineOf(path, mark),
      ...wanted,
    }));
    const source = { path: join(this.game.root, path) };
    return (await this.client.setBreakpointsRequest({ source, breakpoints })).body.breakpoints;
  }

  async event(name: string): Promise<DebugProtocol.Event["body"]> {
    return (await this.events.take(({ event }) => event === name)).body;
  }

  async printed(pattern: RegExp): Promise<string> {
    const fits = ({ event, body }: DebugProtocol.Event): boolean =>
      event === "output" && pattern.test(body.output);
    return (await this.events.take(fits)).body.output;
  }

  output(): string {
    return this.events.items.map(({ body }) => body?.output ?? "").join("");
  }

  /** The reason for the next stop, and its mark or else its place. */
  async stop(move?: Move): Promise<string> {
    if (move) await this.client.send(move, { threadId: this.threadId });
    const { event, body } = await this.events.take(({ event }) =>
      ["stopped", "terminated"].includes(event),
    );
    if (event === "terminated") return event;
    this.threadId = body.threadId;
    this.frames = (await this.client.stackTraceRequest(body)).body.stackFrames;
    if (this.frames.length === 0) return body.reason;
    const [{ source, line }] = this.frames;
    const path = source?.path ?? "";
    const mark = /@(\w+)$/.exec(readFileSync(path, "utf8").split("\n")[line - 1]);
    return `${body.reason} ${mark?.[1] ?? `${basename(path)}:${line}`}`;
  }

  async walk(...steps: [Move, string][]): Promise<void> {
    for (const [move, expected] of steps) assert.equal(await this.stop(move), expected);
  }

  /** The values in a scope, or in what the names after it lead to. */
  async values(scope: string, ...names: string[]): Promise<Record<string, string>> {
    const { scopes } = (await this.client.scopesRequest({ frameId: this.frames[0].id })).body;
    let level: { name: string; variablesReference: number; value?: string }[] = scopes;
    for (const name of [scope, ...names]) {
      const { variablesReference } = level.find((item) => item.name === name) ?? assert.fail(name);
      level = (await this.client.variablesRequest({ variablesReference })).body.variables;
    }
    return Object.fromEntries(level.map(({ name, value }) => [name, value ?? ""]));
  }

  /** The result, or `!` and the reason why there is none. */
  async evaluate(expression: string, frame = 0, context = "repl"): Promise<string> {
    const frameId = this.frames[frame].id;
    return this.client.evaluateRequest({ expression, frameId, context }).then(
      ({ body }) => body.result,
      (error: Error) => `! ${error.message}`,
    );
  }
}
