export class _Case extends RefCounted {
  test() {
    const size: int = 3;
    for (const [first, second = size] of [[1]] as int[][]) {
      const size: int = 7;
      print(first + second + size);
    }
    const stock: Record<string, int> = { gold: 1 };
    for (const key in stock) {
      const stock = this.doubled(2);
      print(key, stock);
    }
  }

  doubled(count: int): int {
    return count * 2;
  }
}
