export namespace Declared {
  export const FIRST = 1;
  export abstract class Part {
    abstract weigh(): int;
  }
}

export namespace Declared {
  export namespace Part {
    export const TAG = "part";
  }
}

// @gd.eval: @static_unload
@tool
export class Declared extends RefCounted {
  moved = gd.signal<[int, to: Vector2]>();
  static made = 0;
  @export_range(0, 9) level: int = 1;

  /* A block comment. */
  get score(): int {
    return this.score + 1;
  }
  set score(value: int) {
    this.score = value;
  }
  lives: int = gd.getset({ value: 3, get: null, set: (value) => (this.lives = maxi(value, 0)) });
  // @gd.eval: var raw = 7

  static make(): int {
    this.made++;
    return this.made;
  }

  test() {
    this.score = 4;
    this.lives = -2;
    gd.eval(`
      if raw > 0:
        print(raw)
    `);
    prints(this.score, this.lives, Declared.make(), Declared.Part.TAG);
  }
}
