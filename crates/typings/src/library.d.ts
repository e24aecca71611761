// The part of JavaScript's library that the modern dialect turns into GDScript.

interface Array<Value = any> {
  length: int;
  push(...values: Value[]): int;
  unshift(...values: Value[]): int;
  pop(): Value | undefined;
  shift(): Value | undefined;
  at(index: int): Value | undefined;
  includes(value: Value, start?: int): boolean;
  indexOf(value: Value, start?: int): int;
  lastIndexOf(value: Value, start?: int): int;
  join(separator?: string): string;
  toString(): string;
  find(this: Callable[], what: Callable, from?: int): int;
  /** With a function, the first element that passes. With a value, Godot's: its index. */
  find<Found extends Value>(test: (value: Value, index: int, array: Value[]) => value is Found): Found | undefined;
  find(test: gd.Visitor<Value>): Value | undefined;
  findLast(test: gd.Visitor<Value>): Value | undefined;
  findIndex(test: gd.Visitor<Value>): int;
  findLastIndex(test: gd.Visitor<Value>): int;
  some(test: gd.Visitor<Value>): boolean;
  every(test: gd.Visitor<Value>): boolean;
  forEach(visit: gd.Visitor<Value>): void;
  filter<Kept extends Value>(test: (value: Value, index: int, array: Value[]) => value is Kept): Kept[];
  filter(test: gd.Visitor<Value>): Value[];
  map<Result>(change: gd.Visitor<Value, Result>): Result[];
  flatMap<Result>(change: gd.Visitor<Value, Result>): gd.Flat<Result>[];
  reduce(add: gd.Reducer<Value, Value>): Value;
  reduce<Sum>(add: gd.Reducer<Sum, Value>, first: Sum): Sum;
  reduceRight(add: gd.Reducer<Value, Value>): Value;
  reduceRight<Sum>(add: gd.Reducer<Sum, Value>, first: Sum): Sum;
  /** Without a function the order is Godot's, in which 9 comes before 10. */
  sort(compare?: gd.Comparison<Value>): this;
  reverse(): this;
  fill(value: Value, start?: int, end?: int): this;
  toSorted(compare?: gd.Comparison<Value>): Value[];
  toReversed(): Value[];
  toSpliced(start: int, count?: int, ...added: Value[]): Value[];
  with(index: int, value: Value): Value[];
  slice(): Value[];
  splice(start: int, count?: int, ...added: Value[]): Value[];
  concat(...others: (Value | Value[])[]): Value[];
  flat(depth?: 1): gd.Flat<Value>[];
  flat(depth: int): any[];
  keys(): Iterable<int>;
  values(): Iterable<Value>;
  entries(): Iterable<[int, Value]>;
}

interface String {
  at(index: int): string | undefined;
  charAt(index: int): string;
  charCodeAt(index: int): int;
  codePointAt(index: int): int;
  includes(part: string, start?: int): boolean;
  startsWith(part: string, start?: int): boolean;
  endsWith(part: string, end?: int): boolean;
  indexOf(part: string, start?: int): int;
  lastIndexOf(part: string, start?: int): int;
  slice(start?: int, end?: int): string;
  substring(start: int, end?: int): string;
  padStart(width: int, filler?: string): string;
  padEnd(width: int, filler?: string): string;
  /** Godot's `replace`. A `$` in the replacement has no special meaning. */
  replaceAll(part: string, replacement: string): string;
  trim(): string;
  trimStart(): string;
  trimEnd(): string;
  toUpperCase(): string;
  toLowerCase(): string;
  toString(): string;
  concat(...others: string[]): string;
}

interface Number {
  toFixed(decimals?: int): string;
  toString(radix?: int): string;
}

interface Boolean {
  toString(): string;
}

interface GodotObject {
  readonly "gd.instance"?: true;
}

declare namespace JSON {
  /** Whole numbers come back as `int`s, and text that is no JSON gives `null`. */
  function parse(text: string): any;
}

declare namespace gd {
  type Visitor<Value, Result = unknown> = { visit(value: Value, index: int, array: Value[]): Result }["visit"];
  type Reducer<Sum, Value> = { add(sum: Sum, value: Value, index: int, array: Value[]): Sum }["add"];
  type Comparison<Value> = { compare(left: Value, right: Value): number }["compare"];
  type Flat<Value> = Value extends (infer Inner)[] ? Inner : Value;
  type Settled<Task> = Task extends Signal<infer Given> ? Emitted<Given> : Awaited<Task>;

  /** A dictionary's methods, for an object literal and an enum but not for a node. */
  type PlainMethods = {
    [Name in keyof DictionaryMethods<any, any>]: DictionaryMethods<any, any>[Name] extends (...values: infer Taken) => infer Result
      ? (<Self extends object>(this: Self & { readonly "gd.instance"?: never }, ...values: Taken) => Result) & Namesake<Name>
      : never;
  };
  /** `tsc` finds these methods on an object that leaves out `size?: int`, and holds them to that type. */
  type Namesake<Name> = Name extends "size" ? int : Name extends "keys" | "values" ? any[] : unknown;

  interface ReadonlyMap<Key, Value> {
    readonly "gd.instance"?: true;
    readonly size: int;
    get(key: Key): Value | undefined;
    has(key: Key): boolean;
    forEach(visit: (value: Value, key: Key, map: this) => unknown): void;
    keys(): Iterable<Key>;
    values(): Iterable<Value>;
    entries(): Iterable<[Key, Value]>;
    [Symbol.iterator](): Iterator<[Key, Value]>;
  }
  interface Map<Key, Value> extends ReadonlyMap<Key, Value> {
    set(key: Key, value: Value): this;
    delete(key: Key): boolean;
    clear(): void;
  }
  interface ReadonlySet<Value> {
    readonly "gd.instance"?: true;
    readonly size: int;
    has(value: Value): boolean;
    forEach(visit: (value: Value, key: Value, set: this) => unknown): void;
    keys(): Iterable<Value>;
    values(): Iterable<Value>;
    entries(): Iterable<[Value, Value]>;
    [Symbol.iterator](): Iterator<Value>;
  }
  interface Set<Value> extends ReadonlySet<Value> {
    add(value: Value): this;
    delete(value: Value): boolean;
    clear(): void;
  }
  interface MapConstructor {
    new (): Map<any, any>;
    new <Key, Value>(entries?: Iterable<readonly [Key, Value]> | null): Map<Key, Value>;
  }
  interface SetConstructor {
    new <Value = any>(values?: Iterable<Value> | null): Set<Value>;
  }

  interface ArrayConstructor {
    new <Value = any>(length?: int): Value[];
    new <Value>(...values: Value[]): Value[];
    <Value = any>(length: int): Value[];
    isArray(value: any): value is any[];
    of<Value>(...values: Value[]): Value[];
    from<Value>(values: Iterable<Value>): Value[];
    from<Value, Result>(values: Iterable<Value>, change: (value: Value, index: int) => Result): Result[];
    from<Result>(source: { length: int }, make?: (value: undefined, index: int) => Result): Result[];
  }
  interface StringConstructor {
    fromCharCode(...codes: int[]): string;
    fromCodePoint(...codes: int[]): string;
  }
  interface ObjectConstructor {
    keys(object: {}): string[];
    values<Value>(object: { [key: string]: Value }): Value[];
    values(object: {}): any[];
    entries<Value>(object: { [key: string]: Value }): [string, Value][];
    entries(object: {}): [string, any][];
    assign<Target extends {}, First, Second = {}>(target: Target, first: First, second?: Second): Target & First & Second;
    assign(target: {}, ...sources: any[]): any;
    fromEntries<Value>(entries: Iterable<readonly [string | number, Value]>): { [key: string]: Value };
    fromEntries(entries: Iterable<any[]>): any;
    hasOwn(object: {}, key: string | number): boolean;
  }
  interface NumberConstructor {
    (value?: any): number;
    readonly MAX_SAFE_INTEGER: int;
    readonly MIN_SAFE_INTEGER: int;
    readonly EPSILON: float;
    readonly MAX_VALUE: float;
    readonly POSITIVE_INFINITY: float;
    readonly NEGATIVE_INFINITY: float;
    readonly NaN: float;
    isNaN(value: unknown): boolean;
    isFinite(value: unknown): boolean;
    isInteger(value: unknown): boolean;
    parseInt(text: string, radix?: int): int;
    parseFloat(text: string): float;
  }
  interface PromiseConstructor {
    /** Starts the calls in order, and waits for all of them and for the signals. */
    all<Tasks extends unknown[] | []>(tasks: Tasks): Promise<{ [Index in keyof Tasks]: Settled<Tasks[Index]> }>;
    /** The same, until the first has ended. The others run on. */
    race<Tasks extends unknown[] | []>(tasks: Tasks): Promise<Settled<Tasks[number]>>;
  }
  interface Console {
    log(...values: any[]): void;
    info(...values: any[]): void;
    debug(...values: any[]): void;
    /** `push_warning`. */
    warn(...values: any[]): void;
    /** `push_error`. */
    error(...values: any[]): void;
  }
  interface Math {
    readonly PI: float;
    readonly E: float;
    readonly SQRT2: float;
    readonly SQRT1_2: float;
    readonly LN2: float;
    readonly LN10: float;
    readonly LOG2E: float;
    readonly LOG10E: float;
    floor(value: float): int;
    ceil(value: float): int;
    round(value: float): int;
    trunc(value: float): int;
    sign(value: float): int;
    abs(value: number): number;
    pow(base: number, exponent: number): number;
    min(...values: number[]): number;
    max(...values: number[]): number;
    hypot(...values: float[]): float;
    random(): float;
    sqrt(value: float): float;
    cbrt(value: float): float;
    exp(value: float): float;
    log(value: float): float;
    log2(value: float): float;
    log10(value: float): float;
    sin(angle: float): float;
    cos(angle: float): float;
    tan(angle: float): float;
    asin(value: float): float;
    acos(value: float): float;
    atan(value: float): float;
    atan2(y: float, x: float): float;
    sinh(value: float): float;
    cosh(value: float): float;
    tanh(value: float): float;
    asinh(value: float): float;
    acosh(value: float): float;
    atanh(value: float): float;
  }
}

// A class or an autoload of the project takes the place of the global that has its name.
type Map<Key, Value> = gd.Map<Key, Value>;
type ReadonlyMap<Key, Value> = gd.ReadonlyMap<Key, Value>;
type Set<Value> = gd.Set<Value>;
type ReadonlySet<Value> = gd.ReadonlySet<Value>;
declare const Map: gd.MapConstructor;
declare const Set: gd.SetConstructor;
declare const Math: gd.Math;
declare const console: gd.Console;
declare const Number: gd.NumberConstructor;
declare const Boolean: (value?: unknown) => boolean;
// oxlint-disable no-shadow-restricted-names
declare const Infinity: float;
declare const NaN: float;
declare const parseInt: (text: string, radix?: int) => int;
declare const parseFloat: (text: string) => float;
declare const isNaN: (value: number) => boolean;
declare const isFinite: (value: number) => boolean;
