interface Stats {
  hp?: int;
}

export class _Generics extends RefCounted {
  first<T>(items: T[]): T {
    return items[0];
  }

  make<T>(factory: () => T): T {
    return factory();
  }

  health<Timer extends Stats>(stats: Timer) {
    return stats.hp;
  }

  test() {
    const all: Stats[] = [{}];
    print(this.first(all).hp, " ", this.health({ hp: 3 }));
    print(this.make(() => Vector2i(4, 5)).y, " ", this.first([5.5]) % 2);
  }
}
