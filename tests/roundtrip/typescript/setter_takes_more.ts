export class _Case extends RefCounted {
  stored: int = 0;

  get level(): int {
    return this.stored;
  }
  set level(value: int | string) {
    print(value + "!");
    this.stored = int(value);
  }

  test() {
    this.level = "4";
    this.level = 4;
    print(this.level + 1, " ", this.level * 2);
  }
}
