//! Functions and classes with type parameters.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    expressions: &[
        (
            "$T",
            "«?this.same(«$T»)¦this.first([«$T»])¦this.made(() => «$T»)¦new _Seed.Box(«$T»).value»",
        ),
        ("int[]", "this.twice(«int»)"),
        ("boolean", "this.equal<int | string>(«int | string», «int | string»)"),
    ],
    places: &[("int", "this.box.value"), ("float", "this.scale.value")],
    statements: &[
        "const $N = new _Seed.Box<$T>(«$T»);\nconst $Nx«?: $T¦» = $N.swap(«$T»);«const $Nx: $T»",
        "print(this.shown(«?«int»¦«string»¦«boolean»»));",
    ],
    members: "
box = new _Seed.Box<int>(1);
scale«?: _Seed.Box<float>¦» = new _Seed.Box<float>(3);
same<T>(value: T)«?: T¦» { return value; }
first<T>(values: T[]): T { return values[0]; }
twice<T>(value: T): T[] { return [value, value]; }
made<T>(make: () => T): T { return make(); }
equal<T>(one: T, other: T) { return one === other; }
shown<T>(value: T) { return \"the \" + value; }",
    namespace: "
export class Box<T> extends RefCounted {
  value: T;
  constructor(value: T) { super(); this.value = value; }
  swap(value: T)«?: T¦» { const old = this.value; this.value = value; return old; }
}",
    ..Grammar::EMPTY
};
