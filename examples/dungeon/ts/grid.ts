export const STEPS = new Map<string, Vector2i>([
  ["ui_left", Vector2i.LEFT],
  ["ui_right", Vector2i.RIGHT],
  ["ui_up", Vector2i.UP],
  ["ui_down", Vector2i.DOWN],
]);

/** How many steps lie between two cells, walls aside. */
export function distance(from: Vector2i, to: Vector2i): int {
  return Math.abs(from.x - to.x) + Math.abs(from.y - to.y);
}

export function neighbours(cell: Vector2i): Vector2i[] {
  return [...STEPS.values()].map((step) => gd.ops.add(cell, step));
}

/** The cells of a drawn map that have this mark. */
export function cellsOf(rows: readonly string[], mark: string): Vector2i[] {
  const cells: Vector2i[] = [];
  for (const [y, row] of rows.entries()) {
    for (let x = 0; x < row.length; x++) {
      if (row[x] === mark) cells.push(Vector2i(x, y));
    }
  }
  return cells;
}
