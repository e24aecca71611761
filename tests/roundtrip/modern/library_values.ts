// @gd.typed
interface Stats {
  hp: int;
  speed: int;
}

export class _LibraryValues extends RefCounted {
  size(value: string | string[]): int {
    return value.length + value.indexOf("b");
  }

  test() {
    const text = "banana";
    console.log(text.at(-1), text.charAt(9), text.charCodeAt(1), text.slice(-3, -1), text.slice(4, 2), text.substring(4, 1));
    console.log(text.includes(""), text.indexOf("", 99), text.indexOf("an", 2), text.lastIndexOf("an", 2), text.lastIndexOf(""), text.lastIndexOf("x", 0));
    console.log(text.startsWith("nan", 2), text.endsWith("ban", 3), text.startsWith(""), text.endsWith(""), text.padEnd(9, "xy"), text.padStart(9, ""));
    console.log(String.fromCharCode(72, 105), String.fromCharCode(33), this.size("ab"), this.size(["b"]));
    console.log(parseInt("-0x1F"), parseInt(" 12.9px"), parseInt("102", 2), isNaN(parseInt("")), parseFloat("-.5e1x").toString(), isNaN(parseFloat("e5")), isNaN(parseFloat(".")));
    console.log([Number(" 12 "), Number(""), Number("1.25"), Number("1e3"), Number("0x10"), Number("3px"), Number(true), Number("-"), Number("1e")].join());
    console.log(Number.isInteger(2.0), Number.isInteger("2"), Number.isFinite(Infinity), Number.MAX_SAFE_INTEGER, Boolean(""), Boolean([]), Boolean(NaN));
    console.log((0.1 + 0.2).toString(), (255.5).toString(16), (-5).toString(2), (1.005).toFixed(2), (-2.5).toFixed(0), (1234.5).toFixed(), (1e15).toString());
    const hp: int = -7;
    const share = Math.round((hp / 20) * 100);
    console.log(Math.floor(hp / 2), Math.ceil(hp / 2), share, Math.max(hp, 1, 3), Math.pow(hp, 2), Math.pow(2, -1), Math.min() > 0);
    console.log([Math.log2(8), Math.log10(1000), Math.cbrt(27), Math.sign(-0.5), Math.max(hp, 0.5), Math.E, -Math.pow(-2, 2)].join());

    const stats: Stats = { hp: 3, speed: 4 };
    const prices: Record<string, int> = { ore: 2, gem: 9 };
    const merged = Object.assign({ name: "x" }, stats, { hp: 5 });
    console.log(Object.keys(stats).join(), Object.values(prices).join(), Object.entries(prices).join(";"), merged.hp, Object.hasOwn(stats, "hp"));
    const doubled = Object.fromEntries(Object.entries(prices).map((entry) => [entry[0], entry[1] * 2]));
    console.log(JSON.stringify(doubled, null), JSON.stringify({ z: 2.0, a: [0.5, "x"], e: {} }, null, "\t"));
    const loaded: int[] = JSON.parse("[1, 2]");
    console.log(loaded.join());
  }
}
