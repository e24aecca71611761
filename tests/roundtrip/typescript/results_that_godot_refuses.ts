export class _Results extends RefCounted {
  constructor() {
    super();
    return this;
  }
  test(): void {
    new _Results.Quiet().log(1, 2);
    print(StringName("b") < "c");
    return null!;
  }
}

export namespace _Results {
  export class Journal extends RefCounted {
    log(...values: int[]) {}
  }
  export class Quiet extends Journal {
    log(first: int, second: int) {
      print(first + second);
    }
  }
}
