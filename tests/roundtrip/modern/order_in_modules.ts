let turns = 0;
const seen: string[] = [];

function next() { turns++; return "t" + turns; }
function peek() { return "p" + turns; }
function hiding(turns: int) { turns++; return "h" + turns; }
function note() { seen.push("a"); return "n"; }
function count() { return "c" + seen.length; }
function say() { console.log("said"); return "s"; }

export class _OrderInModules extends RefCounted {
  interfering() {
    print(next().path_join(peek()));
    print(note().path_join(count()));
    print(say().path_join(say()));
    turns += next().length;
  }

  independent() {
    print(hiding(1).path_join(peek()));
  }
}
