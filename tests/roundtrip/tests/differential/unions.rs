//! Unions, and the tests that narrow them.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    types: &[
        ("int | null", "print($N === null ? \"none\" : \"some\" + $N);"),
        ("int | string", "print(\"is \" + $N);"),
        ("int[] | null", "print($N ? $N[0] : -1);"),
        ("_Seed.Base | null", "print($N ? $N.describe() : \"nobody\");"),
        ("_Seed.Event", "print($N.kind);"),
    ],
    leaves: &[
        ("int | null", "(«?null¦«int»» as int | null)"),
        ("int | string", "(«?«int»¦«string»» as int | string)"),
        ("int[] | null", "(«?null¦«int[]»» as int[] | null)"),
        ("_Seed.Base | null", "(«?null¦«_Seed.Base»» as _Seed.Base | null)"),
        (
            "_Seed.Event",
            "(«?{ kind: \"hit\", amount: «whole or not» }¦{ kind: \"say\", text: «string» }» as _Seed.Event)",
        ),
    ],
    expressions: &[
        (
            "boolean",
            "((«int | string» as int | string) «?===¦!==» «?«int»¦«string»¦«int | string»»)",
        ),
        ("boolean", "((«int | null» as int | null) «?===¦!==» «?null¦«int»»)"),
        ("string", "(\"u\" + «int | string»).substr(0, 9)"),
        ("string", "this.explain(«_Seed.Event»)"),
    ],
    places: &[
        ("int | null", "this.best"),
        ("int | string", "this.key"),
        ("int[] | null", "this.route"),
        ("_Seed.Base | null", "this.target"),
        ("_Seed.Event", "this.last"),
    ],
    compounds: &[
        "const $N = «int | null» as int | null;\n«{»if ($N«? !== null¦») «const $N: int»«block»«}»",
        "const $N = «int[] | null» as int[] | null;\n«{»if ($N) «const $N: int[]»«block»«}»",
        "const $N = «_Seed.Base | null» as _Seed.Base | null;\n«{»if ($N) «const $N: _Seed.Base»«block»«}»",
        "const $N = «int | string» as int | string;\n\
         «{»if (gd.is($N, String)) «const $N: string»«block»«}» else «{»«const $N: int»«block»«}»",
        "const $N = «_Seed.Event» as _Seed.Event;\n\
         if ($N.kind === \"hit\") { «{»const $Nx = $N.amount;«const $Nx: float» «block»«}» } else print($N.text + 1);",
    ],
    members: "
best: int | null = null;
key: int | string = 1;
route: int[] | null = null;
target: _Seed.Base | null = null;
last: _Seed.Event = { kind: \"hit\", amount: 3 };
explain(event: _Seed.Event)«?: string¦» {
  switch (event.kind) {
    case \"hit\": return \"hit\" + int(event.amount / 2 * 64);
    case \"say\": return event.text;
  }
}",
    namespace: "
export type Event = { kind: \"hit\"; amount: float } | { kind: \"say\"; text: string };",
    ..Grammar::EMPTY
};
