import { distance, neighbours } from "./grid.ts";
import { StateMachine } from "./state_machine.ts";

export enum Mood {
  Asleep = "asleep",
  Chasing = "chasing",
  Resting = "resting",
}

const HEARING = 2;
const STAMINA = 3;

/** Wakes when the hero comes near, gives chase, and soon runs out of breath. */
export class Guard extends Node {
  readonly mind = new StateMachine(Mood.Asleep);
  private target = Vector2i.ZERO;
  private breath = 0;

  constructor(
    public cell: Vector2i,
    private readonly walls: Set<Vector2i>,
  ) {
    super();
    this.mind.add(Mood.Asleep, {
      update: () => (distance(this.cell, this.target) <= HEARING ? Mood.Chasing : undefined),
    });
    this.mind.add(Mood.Chasing, {
      enter: () => {
        this.breath = STAMINA;
      },
      update: () => {
        this.approach();
        return --this.breath === 0 ? Mood.Resting : undefined;
      },
    });
    this.mind.add(Mood.Resting, {
      update: () => (++this.breath === STAMINA ? Mood.Asleep : undefined),
    });
  }

  act(hero: Vector2i): void {
    this.target = hero;
    this.mind.update();
  }

  private approach(): void {
    const [nearest] = neighbours(this.cell)
      .filter((cell) => !this.walls.has(cell))
      .sort((a, b) => distance(a, this.target) - distance(b, this.target));
    this.cell = nearest ?? this.cell;
  }
}
