// @gd.typed

import { Fighter } from "./actors/fighter.ts";
import { Knight } from "./actors/knight.ts";
import { _Rules as Rules } from "./rules.ts";

/** Plays one duel, prints how it went, and quits. */
export class _Main extends Node {
  @onready knight: Knight = this.get_node("Knight");

  async _ready(): Promise<void> {
    let troll = new Fighter();
    troll.name = "Troll";
    this.add_child(troll);
    troll.fell.connect((at: Vector2): void =>
      Journal.note(gd.format("fell at %s", at)));
    while (troll.health > 0) {
      this.knight.strike(troll);
      await this.get_tree().process_frame;
    }
    Journal.note(gd.format("reward %d", Rules.reward(this.knight.blows)));
    print(Journal.summary());
    this.get_tree().quit();
  }
}
