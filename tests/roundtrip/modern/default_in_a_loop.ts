export class _Case extends RefCounted {
  test() {
    const size: int = 3;
    for (const [first, second = size] of [[1]] as int[][]) {
      const size: int = 7;
      print(first + second + size);
    }
  }
}
