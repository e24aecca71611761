export class _Journal extends Node {
  lines: string[] = [];

  note(line: string): void {
    this.lines.append(line);
  }

  summary(): string {
    return "; ".join(this.lines);
  }
}
