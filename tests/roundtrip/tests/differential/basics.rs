//! Numbers, texts and booleans.

use crate::generator::Grammar;

pub const DECLARATION: &str = "«?let $N: $T = «$T»;«let $N: $T»\
    ¦const $N: $T = «$T»;«const $N: $T»\
    ¦const $N = «$T» as $T;«const $N: $T»\
    ¦let $N = «=$T» as $T;«let $N: $T»»";

pub const GRAMMAR: Grammar = Grammar {
    types: &[
        ("int", "print($N);"),
        ("float", "print(int($N * 64));"),
        ("string", "print(\"<\" + $N + \">\");"),
        ("boolean", "print($N);"),
    ],
    leaves: &[
        ("int", "«?0¦1¦2¦3¦5¦8»"),
        ("float", "«?0.5¦1.5¦2.25»"),
        ("string", "«?\"x\"¦\"1\"¦\"ab\"»"),
        ("boolean", "(«int» «?<¦>=» «int»)"),
        // What goes into a `float` that is declared one.
        ("whole or not", "«?«int»¦«float»»"),
    ],
    expressions: &[
        ("int", "((«int» «?+¦*¦-» «int») % 50)"),
        ("int", "((«int» «?+¦*¦&¦|¦^» «int» «?+¦*¦&¦|¦^» «int») % 7)"),
        ("int", "int(«float»)"),
        ("float", "((«float» «?+¦*¦-» «whole or not») % 16)"),
        ("float", "(«float» / «?2¦4»)"),
        ("string", "(«string» + «?«int»¦«boolean»¦«string»»).substr(0, 9)"),
        ("string", "`${«int»}/${«boolean»}`"),
        ("string", "(«int» + «int» + \":\")"),
        ("boolean", "(«int» + 1 «?===¦!==» «int»)"),
        ("boolean", "(«float» «?<¦>=¦===» «int» + 1)"),
        ("boolean", "(«string» + \"\" «?<¦===» «string»)"),
        ("boolean", "(«boolean» «?&&¦||» «boolean»)"),
        ("boolean", "(«int» < «int» === «int» < 4)"),
        ("boolean", "!(«int» + 1)"),
        ("boolean", "!«boolean»"),
        ("$T", "(«boolean» ? «$T» : «$T»)"),
    ],
    statements: &[
        "«=$T» = «$T»;",
        "«=$T» = «$T»;",
        "«=int»«?++¦--»;",
        "«=int» «?+=¦-=¦^=» «int» % 9;",
        "«=float» «?+= «int»¦/= 2¦= «float» / 2»;",
        "«=string» += «?«int»¦«boolean»»;",
        "let $N = «int» + 0;«let $N: int»",
        "let $N = «float» / 2;«let $N: float»",
        "let $N: float = «int»;«let $N: float»",
        "print(«int» + \":\" + «string» + «boolean»);",
        "print(int(«float» / 2 * 64));",
    ],
    ..Grammar::EMPTY
};
