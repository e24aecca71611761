export class _Damage extends RefCounted {
  test() {
    const damage = { [_Damage.Kind.FIRE]: 3, [_Damage.Kind.ICE]: 1 };
    print("fire: " + damage[_Damage.Kind.FIRE]);
  }
}

export namespace _Damage {
  export enum Kind {
    FIRE = 1,
    ICE = Kind.FIRE << 1,
  }
}
