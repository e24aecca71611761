// @gd.typed

export class _TypedHabit extends RefCounted {
  untyped() {
    return 2;
  }

  test(box: StyleBox = new StyleBoxFlat()) {
    // Godot knows the types of these, so they get `:=`.
    let count = 1;
    let sizes = [1, 2];
    let length = sizes.size() + count;
    // Only tsc knows the types of these.
    let first = sizes[0];
    let called = this.untyped();
    if (box instanceof StyleBoxFlat) {
      let radius = box.corner_radius_top_left;
      // @gd.ignore: different-meaning
      prints(length / 2, first, called, radius);
    }
  }
}
