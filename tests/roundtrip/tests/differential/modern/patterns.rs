//! Taking values apart, and spreading them into others.

use crate::generator::Grammar;

pub const GRAMMAR: Grammar = Grammar {
    types: &[("Options", "print($N.width ?? -1, $N.title ?? \"untitled\");")],
    leaves: &[("Options", "(«?{}¦{ width: «int» }¦{ title: «string», width: «int» }» as Options)")],
    expressions: &[
        ("int[]", "«?[...«int[]»]¦[«int», ...«int[]»]¦[...«int[]», «int», ...«int[]»]».slice(0, 4)"),
        ("int", "total_of(«?«int», «int»¦...«int[]»¦«int», ...«int[]», «int»»)"),
        ("int", "area_of(«Options»«?¦, [«int», «string»]»)"),
        ("int", "this.item_of(...([«int», «float»] as [int, float])).count"),
        ("_Seed.Item", "({ ...«_Seed.Item»«?¦, count: «int»¦, name: «string»» })"),
        ("Options", "({ «?width: «int», ¦»...«Options»«?¦, ...«Options»» } as Options)"),
        (
            "Record<string, int>",
            "({ «?k: «int»¦...«Record<string, int>»», [«key»]: «int» } as Record<string, int>)",
        ),
    ],
    places: &[("Options", "this.options")],
    statements: &[
        "const [$N, $Nx] = «[int, string]»;«const $N: int»«const $Nx: string»",
        "let [$N, $Nx = «int»] = «int[]»;«let $N: int»«let $Nx: int»",
        "const [, , $N = «int»] = «int[]»;«const $N: int»",
        "const [$N, ...$Nx] = [«int», ...«int[]»];«const $N: int»«const $Nx: int[]»",
        "const [[$N]] = «int[][]»;«const $N: int»",
        "let { count: $N, weight: $Nx, tags: [$Ny] } = «=_Seed.Item»;\
         «let $N: int»«let $Nx: float»«let $Ny: int»",
        "const { name: $N, ...$Nx } = «=_Seed.Item»;«const $N: string»«const $Nx.count: int»",
        "const { health: $N, power: $Nx } = «_Seed.Base»;«const $N: int»«const $Nx: int»",
        "const { width: $N = «int», title: $Nx = «string» } = «Options»;\
         «const $N: int»«const $Nx: string»",
        "const { [«key»]: $N = «int» } = «Record<string, int>»;«const $N: int»",
        "[«=$T», «=int»] = [«$T», «int»];",
        "[«=int», «=string»] = «[int, string]»;",
        "({ count: «=int», name: «=string» } = «=_Seed.Item»);",
        "({ width: «=int» = «int» } = «Options»);",
    ],
    compounds: &[
        "«{»for (const [$N, $Nx = «int»] of «int[][]») «const $N: int»«const $Nx: int»«loop»«}»",
        "«{»for (const { count: $N } of «_Seed.Item[]») «const $N: int»«loop»«}»",
        "«{»const $N = ({ width: $Nx = «int» }: Options)«const $Nx: int» => «body»;«}»\n$N(«Options»);",
    ],
    members: "
options: Options = {«?¦ width: 2 »};",
    module: "
«?interface Options¦type Options =» { width?: int; title?: string }
function total_of(...values: int[]): int { return values.reduce((sum, one) => (sum + one) % 50, 0); }
function area_of({ width = «int», title = \"\" }: Options, [scale]: [int, string] = [2, \"\"]): int {
  return (width * scale + title.length) % 50;
}",
    ..Grammar::EMPTY
};
