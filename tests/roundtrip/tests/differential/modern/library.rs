//! JavaScript's methods of arrays and texts, `Math`, `Map`, `Set` and `Object`.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    types: &[
        ("Map<string, int>", "print([...$N.keys()].join(), [...$N.values()].join());"),
        ("Set<int>", "print([...$N].join(\"+\"));"),
    ],
    leaves: &[
        ("Map<string, int>", "new Map<string, int>(«?¦[[«key», «int»]]»)"),
        ("Set<int>", "new Set<int>(«?¦«int[]»»)"),
    ],
    expressions: &[
        ("int", "«?«int[]»¦«string»».length"),
        ("int", "«int[]».«?indexOf(«int»)¦lastIndexOf(«int»)¦findIndex((one) => one > «int»)»"),
        ("int", "«string».«?indexOf¦lastIndexOf»(«string»)"),
        ("int", "Math.«?floor¦ceil¦round¦trunc¦sign»(«float»)"),
        ("int", "Math.«?abs(«int»)¦min(«int», «int»)¦max(«int», ...«int[]»)»"),
        ("int", "«?«Map<string, int>»¦«Set<int>»».size"),
        ("float", "Math.«?abs(«float»)¦max(«float», «whole or not»)»"),
        ("int | undefined", "«int[]».«?at(«int»)¦find((one) => one > «int»)¦slice(1).pop()»"),
        ("int | undefined", "«Map<string, int>».get(«key»)"),
        ("string", "«string».«?slice(«int»)¦substring(«int», «int»)¦toUpperCase()¦charAt(«int»)»"),
        ("string", "«string».«?padStart(4, «string»)¦padEnd(3)¦trim()¦split(\"1\").join(\"-\")»"),
        ("string", "«int[]».join(«?¦\"\"»)"),
        ("string", "«float».toFixed(1)"),
        ("string", "Object.«?keys¦values»(«Record<string, int>»).join()"),
        (
            "boolean",
            "«int[]».«?includes(«int»)¦some((one) => one > «int»)¦every((one) => «boolean»)»",
        ),
        ("boolean", "«string».«?includes¦startsWith¦endsWith»(«string»)"),
        ("boolean", "«Map<string, int>».«?has¦delete»(«key»)"),
        ("boolean", "«Set<int>».«?has¦delete»(«int»)"),
        ("int[]", "«int[]».«?reverse()¦toReversed()¦slice()¦sort((left, right) => right - left)»"),
        ("int[]", "«int[]».«?concat(«int[]»)¦map((one, at) => one + at)».slice(0, 4)"),
        ("int[]", "Array.from({ length: 2 }, (_, at) => at + «int»)"),
        ("Map<string, int>", "«Map<string, int>».set(«key», «int»)"),
        ("Set<int>", "«Set<int>».add(«int» % 5)"),
    ],
    places: &[("Map<string, int>", "this.stock"), ("Set<int>", "this.seen")],
    statements: &[
        "const $N = «int[]»;«const $N: int[]»\nif ($N.length < 4) $N.«?push¦unshift»(«int», «int»);",
        "const $N = [«int», «int», «int»];«const $N: int[]»\nprint($N.splice(1, 1).join());",
        "«Map<string, int>».set(«key», «int»);",
        "«Set<int>».add(«int» % 5);",
        "console.log(«int», «string», «boolean»);",
    ],
    compounds: &[
        "«{»for (const [$N, $Nx] of [...«Map<string, int>»]) «const $N: string»«const $Nx: int»«loop»«}»",
        "«{»for (const [$N, $Nx] of Object.entries(«Record<string, int>»)) \
         «const $N: string»«const $Nx: int»«loop»«}»",
        "«{»for (const [$N, $Nx] of «int[]».entries()) «const $N: int»«const $Nx: int»«loop»«}»",
        "«{»«int[]».forEach(($N«?¦, $Nx») => «const $N: int»«body»);«}»",
        "const $N = «int[]»;\n\
         «{»for (let $Nx = 0; $Nx < $N.length; $Nx++) «const $N[$Nx]: int»«loop»«}»",
    ],
    members: "
stock«?: Map<string, int>¦» = new Map<string, int>();
seen«?: Set<int>¦» = new Set([1, 2]);",
    ..Grammar::EMPTY
};
