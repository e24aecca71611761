
// What the modern dialect declares members with.

/** The first value of the property whose accessor follows. The setter does not run for it. */
declare const initial: <Value>(value: Value) => gd.FirstValue<Value>;
/** Names the method that Godot calls to read this field. */
declare const getter: <Method extends string>(method: Method) => gd.Accessor<Method, []>;
/** Names the method that Godot calls to assign this field. */
declare const setter: <Method extends string>(method: Method) => gd.Accessor<Method, [value: never]>;

declare namespace gd {
  type FirstValue<Value> = (target: object, name: string, accessor: { set?: (value: Value) => void }) => void;
  type Accessor<Method extends string, Taken extends any[]> = (target: { [Name in Method]: (...values: Taken) => any }, name: string) => void;
  interface ObjectConstructor {
    /** Makes a `const` at the top of a file a constant of the script, which nothing can change. */
    freeze<Literal>(literal: Literal): Literal;
  }
}
