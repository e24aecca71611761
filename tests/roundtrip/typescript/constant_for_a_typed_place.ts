export class _Names extends RefCounted {
  test() {
    const names: string[] = _Names.ALL;
    print(names[1]);
  }
}

export namespace _Names {
  export const ALL = ["a", "b"];
}
