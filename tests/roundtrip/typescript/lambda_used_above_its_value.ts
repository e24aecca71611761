export class _Early extends RefCounted {
  test() {
    const digits = (n: int): int => (n === 0 ? 0 : int("1" + digits(n - 1)));
    const show = () => print("level " + level);
    const level = 4;
    show();
    print(digits(2));
  }
}
