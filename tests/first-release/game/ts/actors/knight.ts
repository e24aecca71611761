// @gd.typed

import { Fighter } from "./fighter.ts";

export class Knight extends Fighter {
  @exports strength = 1;

  blows = 0;

  strike(other: Fighter): void {
    this.blows += 1;
    other.take(this.strength);
    Journal.note(gd.format("%s has %d", [other.name, other.health]));
  }
}
