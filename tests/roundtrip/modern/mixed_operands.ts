export class _MixedOperands extends RefCounted {
  key: int | string = 8;

  test() {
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
