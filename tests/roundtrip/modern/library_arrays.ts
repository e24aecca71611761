// @gd.typed
type Test = (value: int) => boolean;

export class _LibraryArrays extends RefCounted {
  names: string[] = ["a"];
  turn: int = 0;

  renew(): string {
    this.names = ["new"];
    return "late";
  }

  next(): int {
    this.turn += 1;
    return this.turn;
  }

  first(values: int[], test: Test) {
    const found = values.find(test);
    return found;
  }

  test() {
    const rolls: int[] = [4, 1, 3];
    const count = rolls.push(5, 9);
    rolls.unshift(0);
    console.log(count, rolls.unshift(7, 8), rolls.join(), rolls.pop(), rolls.shift(), rolls.at(-1), rolls.at(9) === null || true);
    console.log(rolls.splice(1, 2).join(), rolls.join(), rolls.splice(-1, 0, 6, 6).length, rolls.join(), rolls.splice(4).join());
    console.log(rolls.toSorted((a, b) => b - a).join(), rolls.toReversed().join(), rolls.with(-1, 2).join(), rolls.toSpliced(1).join());
    console.log(rolls.indexOf(3), rolls.lastIndexOf(8, -4), rolls.includes(1, -2), rolls.findLast((n) => n < 5), rolls.findLastIndex((n) => n > 9));
    console.log(rolls.reduce((sum, n) => sum + n, 0), rolls.reduce((sum, n, index) => sum + n * index), rolls.reduceRight((text, n) => text + n, ""));
    console.log(rolls.map((n, index) => n * index).join(), rolls.filter((_, index) => index % 2 === 0).join(), this.first(rolls, (n) => n < 4));
    rolls.length = 3;
    rolls.length -= 1;
    console.log(rolls.toString(), [[1, [2]], [3]].flat(2).length, Array.of(7).join(), new Array(1, 2).join());
    const weights: float[] = [1.5, 2.0];
    console.log(weights.join("+"), weights.indexOf(2), weights.reduce((sum, n) => sum + n, 0) / 2);
    const row: int[] = [1];
    const grid: int[][] = [[1], row];
    console.log(grid.indexOf(row), grid.includes([1]), grid.some((own) => own.slice(1)));
    grid.forEach((own) => own.push(2));
    console.log(grid.map((own) => own.reverse()).join(";"));
    const counts: int[] = new Array(2);
    counts[1] = 4;
    console.log(counts.length, counts[1]);

    const words = "b a 10".split(" ");
    words.push("c");
    const sorted: string[] = words.sort();
    console.log(sorted.join(), words.pop(), words.shift(), words.unshift("z"), words.includes("a"), words.find((word) => word < "c"));
    this.names = "1,2,,x".split(",");
    console.log(this.names.filter(Boolean).map(Number).join(), [1, 2].map(String).join("|"), [1.5, -1.5].map(Math.floor).join());

    const before = this.names;
    this.names.push(this.renew());
    console.log(before.at(-1), this.names.join(), this.turn, this.next(), this.turn);
    const loose: any = [1, 2];
    loose.push(3);
    console.log(loose.indexOf(3), loose.includes(4), Array.isArray(loose), Array.isArray("a"), Array.isArray(words));
  }
}
