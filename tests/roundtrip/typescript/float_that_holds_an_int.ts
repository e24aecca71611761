export class _FloatThatHoldsAnInt extends RefCounted {
  test() {
    const stats: { health: float } = { health: 1 };
    const grid: float[][] = [[1]];
    const mixed = [1, 2.5];
    let maybe: float | null = 1;
    prints(stats.health / 2, grid[0][0] / 2, mixed[0] / 2, maybe / 2);
    print((mixed.size() > 1 ? 1 : 2.5) / 2);
  }
}
