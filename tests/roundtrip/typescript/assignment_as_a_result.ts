export class _Tickets extends RefCounted {
  test() {
    let count = 0;
    const next = () => ++count;
    const held: () => int = () => count++;
    print(next(), held());
  }
}
