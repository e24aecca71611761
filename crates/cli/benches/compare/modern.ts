// @gd.typed

const ROUNDS = 50_000;

class Foe {
  health = 3;
  target: Foe | null = null;
}

function clamped(value: int, most: int): int {
  return value > most ? most : value;
}

export class _Modern extends Node {
  score = 0;
  foes: Foe[] = [new Foe(), new Foe()];
  weights: float[] = Array.from({ length: 1000 }, (_, at) => at * 0.5);

  optional(): void {
    this.foes[0].target = this.foes[1];
    let total = 0;
    for (let step = 0; step < ROUNDS; step++) {
      const foe = this.foes[step & 1];
      total += foe.target?.health ?? 1;
    }
    this.score = total;
  }

  indexes(): void {
    const weights = this.weights;
    let total = 0.0;
    for (let round = 0; round < 50; round++) {
      for (let i = 0; i < weights.length; i++) total += weights[i];
    }
    this.score = Math.trunc(total);
  }

  switches(): void {
    let total = 0;
    for (let step = 0; step < ROUNDS; step++) {
      switch (step & 3) {
        case 0:
          total += 1;
          break;
        case 1:
        case 2:
          total += 2;
          break;
        default:
          total -= 1;
      }
    }
    this.score = total;
  }

  patterns(): void {
    const place = Vector2i(3, 4);
    const pair: [int, int] = [1, 2];
    let low = 0;
    let high = 1;
    for (let step = 0; step < ROUNDS; step++) {
      const { x, y } = place;
      const [first, second] = pair;
      [low, high] = [high, low];
      low += x + y + first + second;
    }
    this.score = low;
  }

  maps(): void {
    const counts = new Map<int, int>();
    for (let step = 0; step < ROUNDS; step++) {
      const key = step & 63;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    this.score = counts.size;
  }

  math(): void {
    let total = 0.0;
    for (let step = 0; step < ROUNDS; step++) {
      total += Math.max(Math.abs(Math.sin(step)), 0.5) + Math.floor(Math.sqrt(step));
    }
    this.score = Math.trunc(total);
  }

  calls(): void {
    let total = 0;
    for (let step = 0; step < ROUNDS; step++) total += clamped(step, 9);
    this.score = total;
  }
}
