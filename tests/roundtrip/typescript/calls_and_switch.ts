export class _CallsAndSwitch extends RefCounted {
  handlers: (() => void)[] = [() => this.say("held")];

  say(text: string): void {
    print(text);
  }

  maker(): () => int {
    return () => 2;
  }

  relay(): any {
    return this.say("relayed");
  }

  test() {
    const saved = this.say;
    saved("saved");
    this.handlers[0]();
    this.relay();
    const sum = this.maker()() + (() => 1)();
    switch (sum) {
      default:
        print("other");
      // About three.
      case 2:
      case 3:
        print("three");
      case 4: {
      }
    }
    const stats: { hp: int; mana?: int } = { hp: sum };
    stats.hp += 1;
    prints(stats.hp, stats.mana === null, !(stats.hp === 3), gd.is(sum, int), gd.as(sum, float));
  }
}
