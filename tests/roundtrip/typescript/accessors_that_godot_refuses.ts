// expect: error
export class _AccessorsThatGodotRefuses extends RefCounted {
  get twice(): int { return 1; }
  get twice(): int { return 2; }
  set optional(value = 1) {}
  @$marked plain = 1;
}
