export class _Refused extends RefCounted {
  title: string = null!;
  go(speed: float) {
    this.go = () => {};
    print(~speed, new _Refused.Sketch());
  }
}

export namespace _Refused {
  export class Sketch extends CanvasItem {}
  export class Keys extends Input {}
}
