// @gd.typed

import { Snake } from "./snake.ts";

interface Steering {
  action: string;
  heading: Vector2i;
}

/** Steer with the arrow keys. Run `gdts build` before you open the project. */
export class _Game extends Node2D {
  snake = new Snake();
  apple = Vector2i(6, 3);
  steerings: Steering[] = [
    { action: "ui_left", heading: Vector2i.LEFT },
    { action: "ui_right", heading: Vector2i.RIGHT },
    { action: "ui_up", heading: Vector2i.UP },
    { action: "ui_down", heading: Vector2i.DOWN },
  ];

  _ready(): void {
    this.get_node("Pace").timeout.connect(this.advance);
  }

  _unhandled_input(event: InputEvent): void {
    for (const steering of this.steerings) {
      if (event.is_action_pressed(steering.action)) {
        this.snake.turn(steering.heading);
      }
    }
  }

  advance(): void {
    const field = _Game.FIELD;
    switch (this.snake.step(field, this.apple)) {
      case Snake.Outcome.ATE:
        this.apple = Vector2i(randi() % field.size.x, randi() % field.size.y);
      case Snake.Outcome.CRASHED:
        this.snake = new Snake();
    }
    this.get_node("Score").text = `Length: ${this.snake.cells.size()}`;
    this.queue_redraw();
  }

  _draw(): void {
    const fill = (cell: Vector2i, color: Color) =>
      this.draw_rect(Rect2i(gd.ops.mul(cell, _Game.CELL), Vector2i(19, 19)), color);
    fill(this.apple, Color.TOMATO);
    for (let i = 0; i < this.snake.cells.size(); i++) {
      fill(this.snake.cells[i], i === 0 ? Color.YELLOW : Color.YELLOW_GREEN);
    }
  }
}

export namespace _Game {
  export const CELL = 20;
  export const FIELD = Rect2i(0, 0, 24, 18);
}
