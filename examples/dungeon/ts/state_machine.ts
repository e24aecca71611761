export interface State {
  enter?: () => void;
  /** Gives the name of the next state, or nothing to stay. */
  update: () => string | undefined;
}

export class StateMachine {
  readonly changed = gd.signal<[state: string]>();
  #states = new Map<string, State>();

  constructor(public current: string) {}

  add(name: string, state: State): void {
    this.#states.set(name, state);
  }

  update(): void {
    const next = this.#states.get(this.current)?.update() ?? this.current;
    if (next === this.current) return;
    this.current = next;
    this.#states.get(next)?.enter?.();
    this.changed.emit(next);
  }
}
