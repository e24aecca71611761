//! Operators that skip an operand, assign, or ask about a value.

use crate::generator::Grammar;

// `tsc` rejects a test whose answer it can see, so what may be missing always comes from a call.
pub const GRAMMAR: Grammar = Grammar {
    types: &[
        ("int | undefined", "print($N ?? \"none\");"),
        ("Link | undefined", "print($N?.value ?? -1, $N?.next?.label ?? \"end\");"),
    ],
    leaves: &[
        ("int | undefined", "maybe(«int»)"),
        ("Link | undefined", "linked(«int»)"),
        ("key", "«?\"j\"¦\"m\"¦key_of(«int»)»"),
    ],
    expressions: &[
        ("int", "(«int | undefined» ?? «int»)"),
        ("int", "(«int | undefined» ?? «int | undefined» ?? «int»)"),
        ("int", "(«int | undefined» || «int»)"),
        ("int", "(«=int» «?||¦&&» «int»)"),
        ("int", "(«=int | undefined» «???=¦||=» «int»)"),
        ("int", "(«=int» «?||=¦&&=¦+=¦-=» «int» % 9)"),
        ("int", "(«?«=int»++¦«=int»--¦++«=int»¦--«=int»»)"),
        ("int", "(«Record<string, int>»[«key»] ?? «int»)"),
        ("int", "(«int[]»[«?1¦4»] ?? «int»)"),
        ("string", "(«=string» «?||¦&&¦||=¦&&=» «string»)"),
        ("string", "(«Link | undefined»?.label ?? «string»)"),
        ("string", "(typeof «?«int»¦«float»¦«string»¦«boolean»¦«int | string»¦«int[]»»)"),
        ("boolean", "(typeof «int | string» «?===¦!==» «?\"number\"¦\"string\"»)"),
        ("boolean", "(«int | undefined» «?===¦!==» «?undefined¦«int»»)"),
        ("boolean", "(«=boolean» «?||=¦&&=» «boolean»)"),
        ("boolean", "(«key» in «Record<string, int>»)"),
        ("boolean", "!«Link | undefined»?.value"),
        ("int | undefined", "«Link | undefined»?.«?value¦next?.value¦plus(«int»)¦values[0]»"),
        ("int | undefined", "«Link | undefined»?.«?hook?.(«int»)¦values.length»"),
        ("int | undefined", "(«int | undefined» «?&&¦??» «int | undefined»)"),
        ("Link | undefined", "«Link | undefined»?.next"),
        ("Link | undefined", "(«Link | undefined» «???¦||¦&&» «Link | undefined»)"),
        ("int", "(«=int» = «int»)"),
        ("float", "(«=float» = «float»)"),
        ("string", "(«=string» = «string»)"),
        ("int[]", "(«=int[]» = «int[]»)"),
        ("_Seed.Item", "(«=_Seed.Item» = «_Seed.Item»)"),
        ("_Seed.Base", "(«=_Seed.Base» = «_Seed.Base»)"),
        ("$T", "(«?this.next()¦«=int»++¦void this.told(«int»)», «$T»)"),
    ],
    places: &[
        ("int", "turns"),
        ("int | undefined", "this.spare"),
        ("Link | undefined", "this.chain"),
    ],
    statements: &[
        "«=int | undefined» «???=¦||=¦&&=» «int»;",
        "«=int» «?||=¦&&=» «int»;",
        "«=int» = «=int» = «int»;",
        "«=int»++, «=int»--;",
        "«Link | undefined»?.«?plus¦next?.plus¦hook?.»(«int»);",
        "«Record<string, int>»[«key»] «???=¦=» «int»;",
        "delete «Record<string, int>»«?.j¦[«key»]»;",
        "print(turns, \" \", this.spare ?? -1, this.chain?.value ?? -1);",
    ],
    compounds: &[
        "let $N = 0;\nwhile ($N++ < 2 && «boolean») «loop»",
        "let $N = 0;\ndo «loop» while («boolean» && ++$N < 3);",
        "«{»for (let $N = 0, $Nx = «int»; $N < 3; $N++, $Nx += «int» % 3) \
         «const $N: int»«const $Nx: int»«loop»«}»",
    ],
    members: "
spare«?: int | undefined = undefined¦?: int»;
chain: Link | undefined = linked(«int»);",
    module: "
let turns«?: int¦» = 1;
class Link {
  next«?: Link | undefined = undefined¦?: Link»;
  hook?: (value: int) => int;
  label = \"link\";
  values: int[] = [6];
  constructor(public value: int) {}
  plus(more: int): int { print(\"plus \" + more); return (this.value + more) % 50; }
}
function maybe(value: int): int | undefined { return value % 2 === 0 ? value : undefined; }
function key_of(value: int): string { turns++; return value % 2 === 0 ? \"j\" : \"m\"; }
function linked(value: int): Link | undefined {
  if (value % 3 === 2) return undefined;
  const link = new Link(value);
  if (value % 2 === 1) { link.next = new Link(0); link.hook = (more) => more + 1; }
  return link;
}",
    ..Grammar::EMPTY
};
