// @gd.typed
export class _Wide extends RefCounted {
  test() {
    let key = 1 as int | string;
    print(gd.is(key, String));
    key = "a";
    let owner = new Resource() as RefCounted;
    owner = this;
    const count: int = 1;
    print(key, owner === this, (count as int | string) === "a", gd.is(count, float));
  }
}
