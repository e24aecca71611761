export class _Hero extends RefCounted {
  health = 3;
  get is_dead() {
    return this.health <= 0;
  }
  test() {
    print("dead: " + this.is_dead);
  }
}
