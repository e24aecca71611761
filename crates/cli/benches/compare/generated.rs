//! A project of any size, whose scripts refer to each other.

use gdts_roundtrip::Files;

const SCRIPT: &str = include_str!("unit.gd");

/// Each script has the first part of `unit.gd` once, and the rest `sections` times.
pub fn project(scripts: usize, sections: usize) -> Files {
    let (head, section) = SCRIPT.split_at(SCRIPT.find("\n\n## ").unwrap_or_default());
    let script = |number: usize| {
        let sections = (0..sections)
            .map(|section_number| section.replace("_0", &format!("_{section_number}")));
        let text = head.to_owned() + &sections.collect::<String>();
        let text = text.replace("Leader", &format!("Unit{}", number / 2)).replacen(
            "Unit",
            &format!("Unit{number}"),
            1,
        );
        (format!("units/{}/unit_{number}.gd", number / 50), text)
    };
    Files((0..scripts).map(script).collect())
}
