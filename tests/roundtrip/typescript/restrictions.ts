import Default from "./other.ts";
import * as everything from "./other.ts";

let outside = 1;

export class _Restrictions extends Object {
  #hidden = 1;
  promised: Promise<int> | null = null;

  @tool
  constructor(public level: int) {}

  async later(): Promise<int> {
    return 1;
  }

  syntax(values: int[], place: Vector2, nothing: undefined) {
    let [first] = values;
    ({ first } = { first: 1 });
    for (let key in values) {}
    outer: for (let a of values) for (let b of values) continue outer;
    print(first ?? 1, this.owner?.name, first >>> 1, (1, 2), first++, void 0);
    first ||= 1;
    first ??= 1;
    print(...values, undefined, 1 in values, "x" in place);
    var loose = this.later();
    this.later().then(() => {});
    try {} finally {}
  }

  helpers() {
    gd.dict();
    gd.dict([[1]]);
    gd.signal();
    gd.nothing();
    gd.eval("if true:\n\tpass\n  pass");
  }

  no_setter: int = gd.getset({ get: () => 1 });
  mixed: int = gd.getset({ get: () => 1, set: this.helpers });
}

export namespace _Restrictions {
  const HIDDEN = 1;
  export enum Words { ONE = "one" }
}

export namespace Other {
  export const LOST = 1;
}

export class Second extends Node {}
