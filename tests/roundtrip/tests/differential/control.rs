//! Branches, loops, scopes and closures.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    statements: &["if («boolean») { «jump» }"],
    compounds: &[
        "if («boolean») «block» else «block»",
        "if («boolean») «block» else if («boolean») «block»",
        "«block»",
        "«{»for (let $N = 0; $N < 3; $N«?++¦ += 2») «const $N: int»«loop»«}»",
        "let $N = 0;\ndo { $N++; «loop» } while ($N < 3);",
        "let $N = 0;\nwhile ($N < 3 && «boolean») { $N++; «loop» }",
        "const $N = () => «body»;\n$N();\n«=int»++;\n$N();",
        "const $N = (): int => { «body» return «int»; };«const $N(): int»",
        "«{»const $N = ($Nx: $T)«const $Nx: $T» => «body»;«}»\n$N(«$T»);",
        "const $N = (): string => { switch («int» % 3) {\n\
         case 0: «body» return \"zero\";\ncase 1: case 2: return «string»;\ndefault: return \"less\"; } };\n\
         print($N());",
    ],
    ..Grammar::EMPTY
};
