// @gd.typed
export class _LibraryCollections extends RefCounted {
  alive = new Set<int>([1, 2, 3]);
  bags: Map<string, int[]> = new Map();

  strike(id: int): void {
    this.alive.delete(id);
    if (id === 1) this.alive.add(4).delete(2);
  }

  total<Key>(counts: ReadonlyMap<Key, int>): int {
    let sum: int = 0;
    for (const count of counts.values()) sum += count;
    return sum;
  }

  test() {
    for (const id of this.alive) {
      this.strike(id);
      console.log(id, this.alive.size);
    }
    const byWeight = new Map<float, string>([[1, "one"]]);
    byWeight.set(2.0, "two");
    console.log(byWeight.get(1.0), byWeight.get(2), byWeight.has(0.5), byWeight.delete(1.0), byWeight.size);
    this.bags.set("a", [1]);
    const bag: int[] = this.bags.get("a")!;
    bag.push(2);
    for (const entry of this.bags) console.log(entry[0], entry[1].join());
    this.bags.forEach((items) => console.log(items.length));
    this.bags.forEach((items, name, all) => console.log(name, all.size, items.length));
    const counts = new Map([["x", 1], ["y", 2], ["x", 3]]);
    const size = counts.size;
    console.log(size, this.total(counts), Array.from(counts, (entry) => entry[0] + entry[1]).join(), Object.fromEntries(counts).y);
    console.log(Array.from(new Set(counts.values())).join(), new Map(Object.entries({ k: 1 })).get("k"));
  }
}
