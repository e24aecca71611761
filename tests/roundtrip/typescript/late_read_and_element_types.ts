// expect: warning
export class _LateReadAndElementTypes extends RefCounted {
  count = 1;

  bump(): int {
    this.count += 10;
    return 0;
  }

  take(nodes: Node[], sprites: Sprite2D[]) {
    print(this.count + this.bump());
    this.take(sprites, sprites);
  }
}
