// @gd.typed

export class Snake extends RefCounted {
  /** From the head to the tail. */
  cells: Vector2i[] = [Vector2i(3, 3), Vector2i(2, 3)];
  heading = Vector2i.RIGHT;

  /** Ignores a turn back into the neck. */
  turn(heading: Vector2i): void {
    if (gd.ops.ne(gd.ops.add(this.cells[0], heading), this.cells[1])) {
      this.heading = heading;
    }
  }

  step(field: Rect2i, apple: Vector2i): Snake.Outcome {
    const head = gd.ops.add(this.cells[0], this.heading);
    if (!field.has_point(head) || this.cells.has(head)) {
      return Snake.Outcome.CRASHED;
    }
    this.cells.push_front(head);
    if (gd.ops.eq(head, apple)) {
      return Snake.Outcome.ATE;
    }
    this.cells.pop_back();
    return Snake.Outcome.MOVED;
  }
}

export namespace Snake {
  export enum Outcome {
    MOVED,
    ATE,
    CRASHED,
  }
}
