// @gd.typed
export class _LibraryPromises extends RefCounted {
  tick = gd.signal<[count: int]>();
  tock = gd.signal();

  async slow(name: string): Promise<string> {
    print("start ", name);
    await this.tock;
    return name;
  }

  async quiet(): Promise<void> {
    await this.tock;
    print("quiet");
  }

  async run(): Promise<void> {
    const results = await Promise.all([this.slow("a"), this.tick, this.quiet(), 4]);
    print(results[0].toUpperCase(), results[1] + results[3]);
    const names: string[] = await Promise.all(["b", "c"].map((name) => this.slow(name)));
    print(names.join());
    await Promise.all([1, 2].map(async (_, index) => { await this.tock; print(index); }));
    print(await Promise.race([this.slow("d"), this.tick]));
    print((await Promise.all([])).length);
  }

  test() {
    this.run();
    this.tick.emit(1);
    this.tock.emit();
    this.tock.emit();
    this.tock.emit();
    this.tick.emit(2);
    this.tock.emit();
  }
}
