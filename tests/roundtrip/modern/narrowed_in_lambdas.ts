class Unit {
  level = 1;
}
class Runner extends Unit {
  speed = 7.5;
}

export class _NarrowedInLambdas extends RefCounted {
  key: int | string = 5;

  rest = (value: float | string) => (typeof value === "number" ? [2].map((one) => value % one)[0] : 0.25);

  laps(unit: Unit) {
    if (unit instanceof Runner) console.log([2, 4].map((length) => unit.speed % length).join(" "));
  }

  assigned_above(step: float | string) {
    if (step === "") step = 2.5;
    if (typeof step === "string") return;
    const rest = () => step % 2;
    console.log(rest());
  }

  assigned_below() {
    let key = this.key;
    if (typeof key === "string") return;
    const next = () => key + "!";
    const is_five = () => key === 5;
    key = "five";
    console.log(next(), is_five());
  }

  assigned_by_a_loop() {
    const checks: (() => boolean)[] = [];
    let key = this.key;
    for (const next of [5, "six"]) {
      key = next;
      if (typeof key === "number") checks.push(() => key === 5);
    }
    console.log(checks[0]());
  }

  test() {
    const key = this.key;
    if (typeof key === "number") {
      const part = () => (0.5 * key) % 2;
      console.log(part());
    }
    console.log(this.rest(3.5));
    this.laps(new Runner());
    this.assigned_above("");
    this.assigned_below();
    this.assigned_by_a_loop();
  }
}
