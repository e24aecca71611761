export class _Groups extends RefCounted {
  groups: Record<string, int[]> = { red: [] };
  test() {
    const red = this.groups["red"];
    print(red ? "has" : "lacks", this.groups.red ? " has" : " lacks", this.groups["blue"] ? " has" : " lacks");
  }
}
