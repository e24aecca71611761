export class _HiddenTypeNames extends RefCounted {
  side: _HiddenTypeNames.Side = _HiddenTypeNames.Side.SOUTH;

  test() {
    const key: _HiddenTypeNames.Key = new _HiddenTypeNames.Key();
    let match = 1;
    match = 2;
    prints(this.side, key.other, key instanceof _HiddenTypeNames.Key, match);
  }
}

export namespace _HiddenTypeNames {
  export enum Side { NORTH = 5, SOUTH }

  export class Key extends RefCounted {
    other: Side = Side.NORTH;
  }
}
