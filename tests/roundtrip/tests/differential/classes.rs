//! Inheritance, with fields, accessors and methods that a subclass declares again.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    types: &[
        ("_Seed.Base", "print($N.describe() + $N.health + $N.armor);"),
        ("_Seed.Base[]", "print($N[0].describe() + $N.size());"),
    ],
    leaves: &[
        ("_Seed.Base", "«?new _Seed.Base(«int»)¦(new _Seed.Heir(«int») as _Seed.Base)»"),
        ("_Seed.Base[]", "[«_Seed.Base», «_Seed.Base»]"),
    ],
    expressions: &[
        ("int", "«_Seed.Base».«?hit(«int», «int»)¦armor»"),
        ("string", "«_Seed.Base».describe()"),
        ("boolean", "(«_Seed.Base» instanceof _Seed.Heir)"),
        ("boolean", "(«_Seed.Base» === «_Seed.Base»)"),
    ],
    places: &[
        ("int", "«_Seed.Base».«?health¦power»"),
        ("_Seed.Base", "«?this.hero¦«_Seed.Base[]»[0]»"),
        ("_Seed.Base[]", "this.party"),
    ],
    statements: &[
        "const $N = «_Seed.Base»;\nif ($N instanceof _Seed.Heir) print(\"heir \" + $N.bonus);",
    ],
    members: "
hero«?: _Seed.Base¦» = new _Seed.Base(1);
party: _Seed.Base[] = [new _Seed.Heir(2)];",
    namespace: "
export class Base extends RefCounted {«{»
  health«?: int¦» = «int» + 0;
  rank«?: string¦» = \"base\";
  stored: int;
  constructor(stored: int) { super(); this.stored = stored; }«const this.health: int»«const this.stored: int»
  get power()«?: int¦» { return this.stored; }
  set power(value: int) { this.stored = value % 20; }
  get armor(): int { return «int»; }
  «{»hit(amount: int, times: int)«?: int¦» {«const amount: int» «?this.health -= times % 3; ¦»return «int» + 0; }«}»
  describe()«?: string¦» { return this.rank + «int»; }
}
export class Heir extends Base {
  bonus = this.health + 1;«const this.bonus: int»
  «?rank = \"heir\";¦»
  «?constructor(stored: int) { super(stored + 1); this.bonus += this.power; }¦»
  «?get armor(): int { return «int»; }¦»
  «?get power(): int { return this.stored + 1; } set power(value: int) { this.stored = value % 9; }¦»
  «?hit(amount: int): int { return super.hit(amount, «int»); }¦hit(): int { return «int»; }¦»
  «?describe(): string { return super.describe() + «boolean»; }¦»
«}»}",
    ..Grammar::EMPTY
};
