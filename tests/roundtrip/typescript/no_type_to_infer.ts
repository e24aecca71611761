// @gd.typed
export class _NoTypeToInfer extends RefCounted {
  all(value: any, flag: boolean, text: string, name: StringName, color: Color, side: Side) {
    let both = flag && value > 0;
    let negated = !value;
    let formatted = gd.format(name, value);
    let channel = color[0];
    let either = flag ? text : name;
    let enumerated = flag ? side : Key.KEY_A;
    let grid: int[][] = [[1]];
    let cell = grid[0][0];
    let known = flag && value !== null;
  }

  test() {
    print("loaded");
  }
}
