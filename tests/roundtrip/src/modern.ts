// A module without a class, for the tests of what must work with the modern dialect.

const NAMES = ["none", "one"] as const;

function named(count: int): string {
  let name = "many";
  switch (count) {
    case 0:
    case 1:
      if (count < 0) break;
      name = NAMES[count];
      break;
  }
  return name;
}

export function describe(node: Node | null, sizes: int[]): string {
  const [first, second = 2] = sizes;
  const counts = new Map<string, int>([["children", node?.get_child_count() ?? 0]]);
  return [first, second, counts.get("children") ?? 9].map((count) => named(count)).join();
}

export function test(): void {
  console.log(describe(null, [1]));
}
