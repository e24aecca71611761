//! Arrays, tuples and object types, inside each other and under several names.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    types: &[
        ("int[]", "print($N.size() + \":\" + $N[0] + $N.back());"),
        ("float[]", "print(int($N[0] / 2 * 64));"),
        ("int[][]", "print($N.size() + \":\" + $N[0].size() + $N[0][0]);"),
        ("[int, string]", "print($N[1] + $N[0]);"),
        ("_Seed.Item", "print($N.name + $N.count + $N.tags[0], int($N.weight / 2 * 64));"),
        ("_Seed.Item[]", "print($N[0].name + $N[0].count + $N.size());"),
        ("Record<string, int>", "print(\"k\" + $N.k);"),
    ],
    leaves: &[
        ("int[]", "[«int»«?¦, «int»»]"),
        ("float[]", "[«float», «whole or not»]"),
        ("int[][]", "[«int[]», [«int»]]"),
        ("[int, string]", "([«int», «string»] as [int, string])"),
        ("_Seed.Item", "this.item_of(«int», «float»)"),
        ("_Seed.Item", "({ name: «string», count: «int», weight: «float», tags: «int[]» })"),
        ("_Seed.Item[]", "[«_Seed.Item»]"),
        ("Record<string, int>", "({ k: «int» } as Record<string, int>)"),
    ],
    expressions: &[
        ("int", "«int[]».«?size()¦back()!»"),
        ("int", "this.sum(«int[]»)"),
        ("int", "«int[]».reduce((sum, one) => (sum + one) % 50, 0)"),
        ("int[]", "«int[]».«?duplicate()¦map((one) => one + 1)¦filter((one) => one === one)»"),
        ("int[]", "«_Seed.Item[]».map((one) => one.count)"),
        ("float[]", "«int[]».map((one) => one * 0.5)"),
    ],
    places: &[
        ("int", "«int[]»[0]"),
        ("int", "«[int, string]»[0]"),
        ("int", "«_Seed.Item».count"),
        ("int", "«Record<string, int>»«?.k¦[\"k\"]»"),
        ("float", "«float[]»[0]"),
        ("float", "«_Seed.Item».weight"),
        ("string", "«[int, string]»[1]"),
        ("string", "«_Seed.Item».name"),
        ("int[]", "this.numbers"),
        ("int[]", "«?this.grid[0]¦this.item.tags¦«int[][]»[0]»"),
        ("float[]", "this.weights"),
        ("int[][]", "this.grid"),
        ("[int, string]", "this.pair"),
        ("_Seed.Item", "«?this.item¦«_Seed.Item[]»[0]»"),
        ("_Seed.Item[]", "this.items"),
        ("Record<string, int>", "this.table"),
    ],
    statements: &[
        "const $N«?: int[]¦» = «int[]»;«const $N: int[]»\nif ($N.size() < 5) $N.append(«int»);",
        "this.grow(«int[]»);",
        "«_Seed.Item».weight = «int»;",
        "print(this.numbers.size(), this.numbers[0], this.grid[0].size(), this.item.tags.size());",
    ],
    compounds: &[
        "«{»for (const $N of «int[]») «const $N: int»«loop»«}»",
        "«{»for (const $N of «int[][]») «const $N: int[]»«loop»«}»",
        "«{»for (const $N of «_Seed.Item[]») «const $N: _Seed.Item»«loop»«}»",
    ],
    members: "
numbers«?: int[]¦» = [1, 2];
weights«?: float[] = [3]¦ = [1.5]»;
grid«?: int[][]¦» = [[1], [2, 3]];
pair: [int, string] = [1, \"p\"];
item: _Seed.Item = { name: \"i\", count: 1, weight: 3, tags: [4] };
items: _Seed.Item[] = [this.item];
table: Record<string, int> = { k: 1 };
item_of(count: int, weight: float): _Seed.Item { return { name: \"o\", count: count, weight: weight, tags: [count] }; }
sum(values: int[])«?: int¦» { let total = 0; for (const one of values) total += one; return total % 50; }
grow(values: int[]) { if (values.size() < 5) values.append(7); }",
    namespace: "
export «?interface Item¦type Item =» { name: string; count: int; weight: float; tags: int[] }",
    ..Grammar::EMPTY
};
