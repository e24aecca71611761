// @gd.typed
export class _Places extends RefCounted {
  bounds(): [int, int] {
    return [1, 3];
  }
  numbers(): int[] {
    return [1];
  }
  grow(values: int[]) {
    values.append(4);
  }
  test() {
    const both: int[] = this.bounds();
    const route = [1] as int[] | null;
    if (route) this.grow(route);
    let doubled = this.numbers();
    doubled = doubled.map((one) => one * 2);
    print(both[1], route!.size(), doubled[0]);
  }
}
