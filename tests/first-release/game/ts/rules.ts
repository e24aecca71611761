// @gd.typed

export class _Rules extends RefCounted {
  static reward(blows: int): int {
    return (_Rules.PURSE.gold - _Rules.PURSE.tax) / blows;
  }
}

export namespace _Rules {
  export const PURSE = { gold: 100, tax: 10 } as Dictionary;
}
