export class _Defaults extends RefCounted {
  half(rate = 0.5) {
    return rate / 2;
  }
  twice(count = gd.infer(1)) {
    return count * 2;
  }
  test() {
    print(this.half(1));
    print(this.twice(0.25));
    print(this.half(1.5), this.twice(2));
  }
}
