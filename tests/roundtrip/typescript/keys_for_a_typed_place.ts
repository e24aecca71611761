export class _Keys extends RefCounted {
  test() {
    const stock: Dictionary = { tea: 1 };
    const names: string[] = stock.keys();
    print(names[0]);
  }
}
