//! Expressions that print, or change what others read.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    expressions: &[
        ("int", "this.«?next()¦next()¦told(«int»)»"),
        ("boolean", "this.passes(«boolean»)"),
    ],
    places: &[
        ("int", "this.«?count¦level»"),
        ("int", "_Seed.shared"),
        ("float", "this.speed"),
        ("string", "this.title"),
        ("boolean", "this.is_on"),
    ],
    statements: &[
        "«boolean» «?&&¦||» print(«int»);",
        "«boolean» ? print(«int») : this.told(«int»);",
        "print(this.count, \" \", this.level, this.title, this.is_on, _Seed.shared, int(this.speed * 64));",
    ],
    members: "
static shared«?: int¦» = 2;
count«?: int¦» = 0;
level«?: int¦» = 3;
speed«?: float = 3¦ = 1.5»;
title«?: string¦» = \"t\";
is_on«?: boolean¦» = false;
next()«?: int¦» { this.count++; return this.count % 50; }
told(value: int)«?: int¦» { print(\"told \" + value); return value; }
passes(value: boolean)«?: boolean¦» { print(\"asked\"); return value; }",
    ..Grammar::EMPTY
};
