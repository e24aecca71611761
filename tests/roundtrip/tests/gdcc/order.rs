//! Random programs whose every call and read shows the order in which it happened.

use fastrand::Rng;

const PRELUDE: &str = "\
var field = 1
var box = { \"n\": 1 }
var calls := 0
func note(value):
\tcalls += 1
\tfield += 1
\tbox.n += 2
\tprint(\"note \", value)
\treturn calls % 3
func own():
\tnote(\"own\")
\treturn self
func pair(left, right):
\treturn hash(str(left, right)) % 5
";

fn number(random: &mut Rng, depth: u8) -> String {
    let choice = if depth == 0 { random.u8(..5) } else { random.u8(..17) };
    let mut inner = || number(random, depth - 1);
    match choice {
        0 => "field".into(),
        1 => "self.field".into(),
        2 => "box.n".into(),
        3 => "local".into(),
        4 => random.u8(..3).to_string(),
        5 | 6 => format!("note({})", inner()),
        7 => format!("({} - {})", inner(), inner()),
        8 | 9 => format!("({} if {} else {})", inner(), inner(), inner()),
        10 => format!("int({} and {})", inner(), inner()),
        11 => format!("int({} or {})", inner(), inner()),
        12 => format!("pair([{}, {}], {})", inner(), inner(), inner()),
        13 => format!("pair({}, {{ {}: {} }})", inner(), inner(), inner()),
        14 => format!("own().pair({}, {})", inner(), inner()),
        15 => format!("[{}, {}].count({})", inner(), inner(), inner()),
        _ => format!("[{}, {}][({}) & 1]", inner(), inner(), inner()),
    }
}

fn statement(random: &mut Rng) -> String {
    let choice = random.u8(..9);
    let mut value = || number(random, 3);
    match choice {
        0 => format!("local = {}", value()),
        1 => format!("field += {}", value()),
        2 => format!("box[{}] = {}", value(), value()),
        3 => {
            format!("if note({}):\n\t\tprint(1)\n\telif note({}):\n\t\tprint(2)", value(), value())
        }
        4 => format!("while note({}) + calls < 12:\n\t\tcontinue", value()),
        5 => format!(
            "for item in range(({}) % 3, ({}) % 5):\n\t\tprint(item, {})",
            value(),
            value(),
            value()
        ),
        6 => format!(
            "match {}:\n\t\t0, field: print(1)\n\t\tvar other when other > {}: print(other)",
            value(),
            value()
        ),
        7 => format!("box.n += {}", value()),
        _ => format!("prints({}, {})", value(), value()),
    }
}

pub fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let body: String = (0..6).map(|_| format!("\t{}\n", statement(&mut random))).collect();
    format!("{PRELUDE}func test():\n\tvar local = 2\n{body}\tprints(local, field, box)\n")
}
