// Runs the `test()` of each class under `ts/` as JavaScript, with as much of Godot's library as the
// random programs use.

import * as ts from "typescript";

type Exports = Record<string, new () => { test(): void }>;

const ARRAY_METHODS = {
  append(this: unknown[], value: unknown): void {
    this.push(value);
  },
  size(this: unknown[]): number {
    return this.length;
  },
  back(this: unknown[]): unknown {
    return this.at(-1);
  },
  duplicate(this: unknown[]): unknown[] {
    return [...this];
  },
};

const GLOBALS = {
  RefCounted: class {},
  int: Math.trunc,
  print: (...parts: unknown[]): void => console.log(parts.map(String).join("")),
  gd: { is: (value: unknown, type: unknown): boolean => Object(value).constructor === type },
};

for (const [name, value] of Object.entries(ARRAY_METHODS)) {
  Reflect.defineProperty(Array.prototype, name, { value });
}

for (const path of ts.sys.readDirectory("ts", [".ts"])) {
  const options = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS };
  const code = ts.transpile(ts.sys.readFile(path) ?? "", options);
  const classes: Exports = {};
  console.log(`@@script ${path}`);
  new Function("exports", ...Object.keys(GLOBALS), code)(classes, ...Object.values(GLOBALS));
  Object.values(classes).forEach((Class) => new Class().test());
}
