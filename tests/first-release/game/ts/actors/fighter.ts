// @gd.typed

export class Fighter extends Node2D {
  fell = gd.signal<[at: Vector2]>();

  stance = Fighter.Stance.GUARDED;
  health: TSOnly<int> = gd.getset({
    value: gd.infer(10),
    set: (value) => {
      this.health = maxi(value, 0);
      if (this.health === 0) {
        this.fell.emit(this.position);
      }
    },
    get: null,
  });

  take(damage: int): void {
    this.position = gd.ops.add(
      this.position,
      gd.ops.mul(Vector2.RIGHT, damage)
    );
    switch (this.stance) {
      case Fighter.Stance.GUARDED: {
        // A guard holds for one blow.
        this.stance = Fighter.Stance.OPEN;
      }
      default: {
        this.health -= damage;
      }
    }
  }
}

export namespace Fighter {
  export enum Stance {
    OPEN,
    GUARDED
  }
}
