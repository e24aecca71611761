//! Random operators, whose grouping only Godot can confirm.

use fastrand::Rng;
use gdts::Style;
use gdts_roundtrip::{Files, godot};

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Parentheses come and go at random, so that Godot's precedence decides what the text means.
fn integer(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(random, &["1", "2", "7", "small", "LARGE", "pair.x", "self.small"]).to_owned();
    }
    let [left, right] = [(); 2].map(|()| {
        let depth = random.u32(..depth);
        integer(random, depth)
    });
    let text = match random.u32(..10) {
        0 => format!("{} {left}", pick(random, &["-", "~", "+"])),
        1 => format!("({left} if {} else {right})", condition(random, depth - 1)),
        2 => format!("{left} {} 3", pick(random, &["/", "%"])),
        3 => format!("(pair * ({left})).y"),
        _ => format!("{left} {} {right}", pick(random, &["+", "-", "*", "&", "|", "^"])),
    };
    if random.u32(..3) == 0 { format!("({text})") } else { text }
}

fn condition(random: &mut Rng, depth: u32) -> String {
    match if depth == 0 { 0 } else { random.u32(..4) } {
        0 => format!(
            "{} {} {}",
            integer(random, depth),
            pick(random, &["==", "!=", "<", ">="]),
            integer(random, depth)
        ),
        1 => format!("not {}", condition(random, depth - 1)),
        2 => format!("{} {} [1, 2, 7]", integer(random, depth), pick(random, &["in", "not in"])),
        _ => format!(
            "{} {} {}",
            integer(random, depth - 1),
            pick(random, &["and", "||"]),
            condition(random, depth - 1)
        ),
    }
}

#[test]
fn operators_keep_their_grouping() {
    let mut random = Rng::with_seed(1);
    let mut script =
        "const LARGE = 40\nvar small = 3\nvar pair := Vector2i(5, 6)\nfunc test():\n".to_owned();
    for _ in 0..500 {
        script +=
            &format!("\tprints({}, {})\n", integer(&mut random, 4), condition(&mut random, 3));
    }
    let files = Files::new(&[("random.gd", &script)]);
    let expected = godot::test_output(&files);
    assert_eq!(expected["random.gd"].lines().count(), 500);
    assert_eq!(godot::test_output(&files.migrated().built(Style::Idiomatic)), expected);
}
