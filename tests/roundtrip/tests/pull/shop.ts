// Written by hand.

interface Stats { hp: int; tag?: string }
type Mood = 'calm' | 'wild';

/** A shop. */
export class _Hero extends Node {
    private party: Stats[] = [{ hp: 101 }];
    protected readonly mood: Mood = 'calm';   // aligned on purpose
    private lead?: Stats;
    private stock = 102;

    get worth(): int { return this.stock * 103; }
    set worth(value: int) {
        this.stock = value - 104;
    }

    /**
     * Adds it up.
     *
     * Slowly.
     */
    private total(rows: any[], extra: Stats, scale: int = 105): int {
        // Only the checker sees this.
        interface Row { cost: int }
        const first = rows[0] as Row;
        let sum = 106;
        const add = (n: int) => (sum += n);
        add((rows[1] as Row).cost + 107);
        print('before', 108);   // stays

        if (first.cost > 109) {
            const best: Stats = { hp: 110 };
            print(best.hp, 111);
        } else if (extra.hp == 112) return 113;
        else {
            print(`hp ${extra.hp} of`, 114);
        }
        return sum * scale;
    }

    count(limit: int) {
        for (let i = 0; i < 115; i++) {
            print(i, 116);
            print(117);
        }
        for (let j = 118; j > limit; j--) {
            if (j == 119) continue;
            print(j, 120);
        }
        do {
            limit -= 121;
            print(122);
        } while (limit > 123);
        const name = 124;
        {
            const name = 125;
            print(name, 126);
        }
        print(name, 127);
    }

    pick(kind: int, all: Stats[]) {
        switch (kind) {
            // The first.
            case 128:
                print(129);
                print(130);
            case 131: {
                type Pair = [int, int];
                print([132, 1] as Pair);
            }
            default:
                print(133);
        }
        for (const one of all) print(one.hp, 134);
        all.map((one: Stats) => one.hp + 135);
        all.filter((one: Stats): boolean => {
            print(136);
            return one.hp > 137;
        });
        let a = 138, b = 139;
        do { a++; } while (a < b);
    }
}

export namespace _Hero {
    export enum Size {
        SMALL = 140,
        LARGE = 141,
    }

    export class Shot extends Node {
        private range: int = 142;

        fly(target: Stats): void {
            print(target.hp, 143);
            print(144);
        }
    }
}
