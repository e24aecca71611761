export class _VoidChoices extends RefCounted {
  test() {
    let end = 2;
    const extend = () => (end = 3);
    for (let i = 0; i < end; i++) {
      i === 0 ? extend() : print("round " + i);
      i > 1 && print("late");
      i > 0 || print("first");
    }
  }
}
