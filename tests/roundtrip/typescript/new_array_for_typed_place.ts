export class _NewArrayForTypedPlace extends RefCounted {
  take(numbers: int[]) {
    print(numbers);
  }

  make() {
    return [4, 5];
  }

  test() {
    const chosen: int[] = this.make().size() > 1 ? [1] : [2];
    this.take(range(2));
    this.take(gd.ops.add(chosen, [3]));
    this.take(this.make());
  }
}
