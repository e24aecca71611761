export class _LoopBindings extends RefCounted {
  test() {
    const readers: (() => int)[] = [];
    for (let i = 0; i < 6; i++) {
      readers.push_back(() => i);
      if (i === 3) continue;
      i += 1;
    }
    for (let i = 0; i < 4; i++) {
      const skip = () => {
        i += 1;
      };
      readers.push_back(() => i);
      skip();
    }
    for (let i = 7; i <= 8; i++) readers.push_back(() => i);
    for (const read of readers) print(read());
  }
}
