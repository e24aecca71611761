export class _Case extends RefCounted {
  echo(value: string): string;
  echo(value: int): int;
  echo(value: any): any {
    return value;
  }

  test() {
    print(this.echo("b") + 1, " ", this.echo(2) + 1);
    const doubled: int = this.echo(2) * 2;
    print(doubled);
  }
}
