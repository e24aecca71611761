export class _Case extends RefCounted {
  test() {
    const level: int = int("2");
    switch (level) {
      case [1, 2][1]:
        print("second");
    }
  }
}
