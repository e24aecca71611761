// @gd.typed
export class _Captured extends RefCounted {
  test() {
    let count = 1;
    let speed = 0.5;
    let owner = new Resource();
    const change = () => {
      count++;
      speed = 1;
      owner = new Resource();
    };
    change();
    const next = count + 1;
    const first = owner;
    const second = first;
    print(next, " ", speed / 2, " ", second === owner);
  }
}
