//! Random edits of `shop.ts`'s script. A number of three digits marks a line in both languages.

use fastrand::Rng;
use gdts::Style;
use gdts_roundtrip::describe;

use crate::{SHOP, built, project, pull};

const MARKS: std::ops::RangeInclusive<u32> = 101..=144;

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn is_call(line: &str) -> bool {
    line.trim_start().starts_with("print(") && line.contains(')')
}

/// Edits the script at a mark. Returns the marks of the TypeScript lines that may change.
fn edit(lines: &mut Vec<String>, mark: u32, random: &mut Rng) -> Vec<u32> {
    let has = |line: &str, mark: u32| line.contains(&mark.to_string());
    let Some(at) = lines.iter().position(|line| has(line, mark)) else { return Vec::new() };
    let (line, new) = (lines[at].clone(), random.u32(200..1000));
    let (indent, code) = (margin(&line), line.trim_start());
    let is_beside = |other: &String| is_call(other) && margin(other) == indent;
    let touched = vec![mark];
    match random.u8(..9) {
        0 if is_call(&line) => lines.insert(at, format!("{indent}print({new})")),
        1 if is_call(&line) => lines.insert(at + 1, format!("{indent}var v{mark} := [{new}]")),
        2 if is_call(&line) => lines.insert(at, format!("{indent}# note {new}")),
        3 if is_call(&line) => {
            lines[at] = format!("{indent}pass");
            return touched;
        }
        4 if is_call(&line) => {
            lines[at] = format!("{indent}if {new} > 0:\n{indent}\t{code}");
            return touched;
        }
        // The line with 126 could not leave its scope.
        5 if mark != 126 && is_call(&line) && lines.get(at + 1).is_some_and(is_beside) => {
            lines.swap(at, at + 1);
            return MARKS.filter(|other| *other == mark || has(&lines[at], *other)).collect();
        }
        6 if is_call(&line) && !line.contains('#') => {
            lines[at] += &format!(" # note {new}");
            return touched;
        }
        7 if is_call(&line) => {
            lines[at] = line.replacen("print(", &format!("print({new}, "), 1);
            return touched;
        }
        _ => {
            lines[at] = line.replace(&mark.to_string(), &new.to_string());
            return touched;
        }
    }
    // A body without braces has to get some.
    if [113, 134].contains(&mark) { touched } else { Vec::new() }
}

#[test]
fn the_edits_arrive_and_the_other_lines_stay() {
    let rounds = std::env::var("PULL_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let style = if random.bool() { Style::Idiomatic } else { Style::Explicit };
        let base = built(SHOP, style);
        let mut lines: Vec<_> = base.lines().skip(1).map(str::to_owned).collect();
        let count = random.usize(1..10);
        let marks = random.choose_multiple(MARKS, count);
        let touched: Vec<_> =
            marks.iter().flat_map(|mark| edit(&mut lines, *mark, &mut random)).collect();
        let script = lines.join("\n") + "\n";

        let pulled = pull(SHOP, style, &base, &script);
        let context = format!("seed {seed}\n{script}\n{}", describe(&pulled.diagnostics));
        let text = pulled.text.unwrap_or_else(|| panic!("{context}"));
        let mut after = project(&text, style);
        after.add("hero.gd", &script).unwrap();
        let outputs = after.build_where(|path| path == "ts/hero.ts");
        assert_eq!(after.are_equivalent(&[&outputs[0]]), [true], "{context}\n{text}");

        let mut rest = text.lines();
        for line in
            SHOP.lines().filter(|line| !touched.iter().any(|mark| line.contains(&mark.to_string())))
        {
            // An emptied case needs braces.
            assert!(
                rest.any(|kept| kept.strip_suffix(" {}").unwrap_or(kept) == line),
                "`{line}` is gone: {context}\n{text}"
            );
        }
    }
}
