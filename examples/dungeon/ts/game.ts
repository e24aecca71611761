import { STEPS, cellsOf, distance } from "./grid.ts";
import { Guard, Mood } from "./guard.ts";

interface Treasure {
  name: string;
  worth: int;
  color?: Color;
}

const CELL = 48;
const MAP = [
  "##########",
  "#@.$.*.$.#",
  "#.##.###.#",
  "#...G....#",
  "##########",
];
const TREASURES: Record<string, Treasure> = {
  $: { name: "coin", worth: 5 },
  "*": { name: "gem", worth: 20, color: Color.CYAN },
};

/** Take all the treasure, with the arrow keys. Run `gdts build` before you open the project. */
export class Game extends Node2D {
  private walls = new Set(cellsOf(MAP, "#"));
  private hero = cellsOf(MAP, "@")[0];
  private guards = cellsOf(MAP, "G").map((cell) => new Guard(cell, this.walls));
  private loot = new Map<Vector2i, Treasure>();
  private bag = new Map<string, int>();
  private score = 0;
  private ending?: string;

  _ready(): void {
    for (const [mark, treasure] of Object.entries(TREASURES)) {
      for (const cell of cellsOf(MAP, mark)) this.loot.set(cell, treasure);
    }
    for (const guard of this.guards) {
      guard.mind.changed.connect((mood) => console.log(`The guard is ${mood}.`));
      this.add_child(guard);
    }
  }

  _unhandled_input(event: InputEvent): void {
    for (const [action, step] of STEPS) {
      if (event.is_action_pressed(action)) this.move(step);
    }
  }

  _draw(): void {
    this.walls.forEach((cell) => this.fill(cell, Color.DIM_GRAY));
    for (const [cell, { color = Color.GOLD }] of this.loot) this.fill(cell, color);
    this.fill(this.hero, Color.LIME_GREEN);
    for (const { cell, mind } of this.guards) {
      this.fill(cell, mind.current === Mood.Chasing ? Color.RED : Color.INDIAN_RED);
    }
  }

  private move(step: Vector2i): void {
    const next = gd.ops.add(this.hero, step);
    if (this.ending !== undefined || this.walls.has(next)) return;
    this.hero = next;
    this.pickUp();
    for (const guard of this.guards) {
      if (distance(guard.cell, next) > 0) guard.act(next);
    }
    if (this.guards.some(({ cell }) => distance(cell, next) === 0)) this.ending = "Caught!";
    if (this.loot.size === 0) this.ending ??= "You win!";

    const held = [...this.bag].map(([name, count]) => `${name} x${count}`).join(", ");
    this.get_node("Status").text = `${this.ending ?? "Go on."} ${this.score} points: ${held || "nothing"}`;
    this.queue_redraw();
  }

  private pickUp(): void {
    const treasure = this.loot.get(this.hero);
    if (!treasure) return;
    const { name, worth } = treasure;
    this.loot.delete(this.hero);
    this.bag.set(name, (this.bag.get(name) ?? 0) + 1);
    this.score += worth;
  }

  private fill({ x, y }: Vector2i, color: Color): void {
    this.draw_rect(Rect2(x * CELL, y * CELL, CELL - 2, CELL - 2), color);
  }
}
