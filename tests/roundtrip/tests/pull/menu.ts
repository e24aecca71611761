import { _Hud } from './hud'

interface Item { cost: int, name?: string }

// @gd.typed
export class _Hero extends Node {
  private readonly changed = gd.signal<[item: Item, count: int]>()
  @export_range(0, 10) protected level: int = 1
  private static cache: Dictionary<string, Item> = {}
  private label: string = gd.getset({
    value: 'a',
    get: () => this.label,
    set: (v) => { this.label = v },
  })
  private items: Item[] = []

  constructor(private_name: string = 'x') {
    super()
    print(private_name)
  }

  find(id: int): Item
  find(id: string): Item
  find(id: any): Item {
    return this.items[id]
  }

  private first<T>(all: T[]): T {
    /* a note */
    // @ts-ignore
    const one = all[0]!
    return one
  }

  protected best(): Item {
    let top = this.items[0] as Item
    for (const item of this.items)
      if (item.cost > top.cost) top = item
    const config = { speed: 1, size: 2 } as const
    const hud = new _Hud()
    this.add_child(
      hud,
      true, // readable
    )
    print(config, this.first<Item>(this.items).cost * 2)
    return top
  }
}

export namespace _Hero {
  export interface Only { a: int }
  export const MAX = 3
}
