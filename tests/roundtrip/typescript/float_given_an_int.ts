// expect: warning
export class _FloatGivenAnInt extends RefCounted {
  speed = 2.5;
  typed: float = 2.5;

  test() {
    let share = 2.5;
    share = 1;
    this.speed = 1;
    this.typed = 1;
    prints(share / 2, this.speed / 2, this.typed / 2, share / 2.0);
  }
}
