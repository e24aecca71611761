export class _Case extends RefCounted {
  test() {
    const row: int[] = [4];
    const grid = [row, [1]] as int[][];
    const same: int[][] = grid;
    print("" + grid[0][0] + same[1][0]);
  }
}
