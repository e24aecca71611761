export class _Moods extends RefCounted {
  show(mood: _Moods.Mood) {
    print(mood);
  }
  test() {
    const index: number = 1;
    this.show(index);
    const moods: _Moods.Mood[] = [_Moods.Mood.CALM];
    const numbers: int[] = moods;
    numbers.append(1);
    print(moods.size());
  }
}

export namespace _Moods {
  export enum Mood {
    CALM,
    ANGRY,
  }
}
