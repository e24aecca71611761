export class _Ratios extends RefCounted {
  changed = gd.signal<[ratio: float]>();
  test() {
    const half: (value: float) => float = (value) => value / 2;
    this.changed.connect((ratio) => print(ratio / 2, " ", half(3)));
    this.changed.emit(1);
  }
}
