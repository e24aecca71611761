export class _Totals extends RefCounted {
  lengths = ["ab"].map((word) => word.length());
  first(values: int[]) {
    return values[0];
  }
  test() {
    const prices: int[] = [2, 3];
    const total = prices.reduce((sum, price) => sum + price, 0);
    print("total: " + total, ", doubled: " + prices.map((price) => price * 2)[1]);
    print(this.first(this.lengths));
  }
}
