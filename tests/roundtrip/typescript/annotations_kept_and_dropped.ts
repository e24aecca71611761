interface Shape { sides: int }
type Mood = "calm" | "angry";

export class _Kept extends GodotObject {
  @exports anything: unknown;
  readonly fixed: boolean = true;
  twin: typeof this.fixed = false;

  kept(a: number, b: string, c: Mood, d: keyof Shape, e: Node | null, f: _Kept.Kind, g: Key, h: GodotObject) {}
  containers(a: int[], b: Shape[], c: [int, string], d: Dictionary<string, int[]>, e: () => void, ...rest: int[]) {}
  dropped(a: Shape, b: object, c: Object, d: 1 | 2, e: int | null, f: any, g: TSOnly<int>, h: Typo) {}
  optional(node?: Node, count?: int): void {}
  async nothing(): Promise<void> {}
}

export namespace _Kept {
  export enum Kind { ONE, FIVE = 5 }
}
