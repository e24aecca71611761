function applied(make: () => int): int {
  return make();
}

export class _ScopesAndResults extends RefCounted {
  total = 0;

  test() {
    let level = 7;
    switch (level % 2) {
      case 1:
        level += 1;
      case 0: {
        const level = 1;
        print(level);
        break;
      }
    }
    print(level);

    const widen = ({ width = level }: { width?: int }) => {
      const level = 2;
      return width * level;
    };
    print(widen({}));

    switch (level + ":") {
      case 8 + ":":
        print("eight");
        break;
    }

    print(applied(() => (this.total = 3)));
    print([1, 2].map((step) => (this.total += step)).join());
    print([1, 2].reduce((sum, one) => (sum += one), 0));

    const counts = new Map<string, int>([["a", 0]]);
    print(counts.get("a") ?? 5, counts.get("b") ?? 5);
  }
}
