const PAIR = [1, 2] as const;
const STEPS: readonly int[] = [1, 2];

export class _LooseValues extends RefCounted {
  spare: int | undefined = undefined;
  label: int | string = "";

  narrowed_places() {
    if (this.spare === undefined) {
      const ids = [1, (this.spare ||= 2)];
      print("last " + ids[1]);
    }
    this.label = "";
    print("label " + (this.label ||= 5));
  }

  texts_in_any(word: string) {
    let held: any = [1, 2, 3];
    print(held.slice(1).join());
    held = word;
    print(held.slice(1, 3), (word as any).slice(-2));
  }

  whole_floats(item: { weight: float }, count: int) {
    const weights = [item.weight, 1.5];
    print([item.weight, 1.5][0] / 2, " ", weights[0] / 2, " ", (count as float) / 2);
    for (const weight of [item.weight]) print(weight / 2);
  }

  reassigned_arrays(ids: int[], grid: int[][], is_on: boolean) {
    let typed_first = ids;
    typed_first = [2];
    let literal_first = [3];
    if (is_on) literal_first = ids;
    let row = ids;
    row = grid[0];
    const copy = row;
    const a: int[] = typed_first;
    const b: int[] = literal_first;
    const c: int[] = copy;
    a.push(5);
    print(typed_first.join(), " ", b.join(), " ", c.join());
  }

  hoisted_function() {
    let turn = 0;
    let tally = { names: ["a"] };
    advance();
    print(turn, tally.names.length);

    function advance() {
      turn = (turn + 4) % 3;
      tally = { names: [...tally.names, "turn " + turn] };
    }
  }

  test() {
    this.hoisted_function();
    this.reassigned_arrays([1], [[4]], false);
    this.whole_floats({ weight: 3 }, 5);
    this.narrowed_places();
    this.texts_in_any("hello");
    const [first, , third = 3] = STEPS;
    print(first + third + PAIR[1]);
  }
}
