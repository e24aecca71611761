//! `switch` as JavaScript has it, labels, `for … in` and nested functions.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    compounds: &[
        "switch («int» % 3) {\ncase 0: «block» break;\ncase 1: case 2: «block» break;\n«?default: «block»¦»}",
        "switch («int» % 4) {\ncase 0: «block» «?break;¦»\ncase 1: «block» break;\n\
         «?default¦case 3»: «block» «?break;¦»\ncase 2: «block» }",
        "switch («string» + \"\") {\ncase \"x\": if («boolean») break; «block» «?break;¦»\n\
         case «string»: «block» break;\ndefault: if («boolean») { «jump» } print(\"other\"); }",
        "switch («int» + 0) {\ncase «int» + 0: «block» «?break;¦»\ncase «int» + 0: «block» break; }",
        "$N: { «block» if («boolean») break $N; «block» }",
        "«{»$N: for (let $Nx = 0; $Nx < 3; $Nx++) {«const $Nx: int»\n\
         for (const $Ny of «int[]») {«const $Ny: int» if («boolean») «?break¦continue» $N; «loop» }\n\
         print(\"round \" + $Nx); }«}»",
        "let $Nx = 0;\n$N: while ($Nx++ < 3) { switch («int» % 3) {\n\
         case 0: «?break¦continue» $N;\ncase 1: «loop» «?break;¦continue;¦»\ndefault: print(\"on\"); break; }\n\
         print(\"round \" + $Nx); }",
        "«{»for (const $N in «Record<string, int>») «const $N: string»«loop»«}»",
        // A nested function has no `this`, which most holes use.
        "let $Nx = «int» + 0;«let $Nx: int»\n«?print($N(«int»));¦»\n\
         function $N(more: int)«?: int¦» { $Nx = ($Nx + more) % 50; return $Nx; }«const $N(2): int»",
        "function $N(depth: int): int { return depth < 1 ? turns++ : $N(depth - 1) + 1; }\
         «const $N(2): int»",
    ],
    ..Grammar::EMPTY
};
