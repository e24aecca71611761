export class _MixedOperands extends RefCounted {
  key: int | string = 8;

  echo(value: int): int;
  echo(value: string): string;
  echo(value: int | string): int | string {
    return value;
  }

  test() {
    console.log(1 + this.echo(2) + ":");
    const key = this.key;
    if (typeof key === "number") {
      const label = () => 1 + key + ":";
      console.log(label());
    }
    switch (this.key) {
      case (1 < 2 ? [3, 8] : [4, 9])[1]:
        console.log("eight");
        break;
      default:
        console.log("other");
    }
  }
}
