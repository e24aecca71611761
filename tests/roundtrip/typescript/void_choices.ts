export class _VoidChoices extends RefCounted {
  test() {
    const greet = (early: boolean) => (early ? print("hello") : print("bye"));
    greet(true);
    let end = 2;
    const extend = () => (end = 3);
    for (let i = 0; i < end; i++) {
      i === 0 ? extend() : print("round " + i);
      i > 1 && print("late");
      i > 0 || print("first");
    }
  }
}
