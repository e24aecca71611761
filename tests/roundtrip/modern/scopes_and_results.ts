// @gd.typed

function count_of(...values: int[]): int {
  return values.length;
}

function applied(make: () => int): int {
  return make();
}

export class _ScopesAndResults extends RefCounted {
  total = 0;
  grid: int[][] = [[1]];

  label(): string {
    this.total++;
    return "6";
  }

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
    counts.set(this.label(), this.total);
    print(counts.get("6"));

    let rounds = 0;
    while (rounds++ < level - 7) {
      const level = 0;
      print(level);
    }
    for (let at = 0; at < 2; at += ["ab"][at].lastIndexOf(counts.get("b")?.toString() ?? "b") + 1) print(at);

    const { title = "no." }: { title?: string } = {};
    print([1].map((place) => title + place).join());

    const queue = [4];
    for (const [place, size] of queue.entries()) {
      if (size > 3) queue.push(size - 1);
      print(place, size);
    }

    const count = count_of(...queue);
    let rows = this.grid as int[][];
    [rows, rounds] = [[queue, [count]], 0];
    print(rows[1][0]);
  }
}
