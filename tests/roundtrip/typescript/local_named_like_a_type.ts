export class _Names extends RefCounted {
  test() {
    const float = 3;
    const half: number = 0.5;
    print(half * float);
  }
}
