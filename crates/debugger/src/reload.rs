//! Swaps the scripts of a running game, and says what only a restart can change.

use std::collections::BTreeSet;

use crate::link::{Link, MAIN_THREAD, Message};
use crate::outline::{Kind, Member, Outline};
use crate::variant::Value;
use crate::{Host, Program};

/// Godot looks for these when a node enters the tree, and never again.
const CALLBACKS: &[&str] = &[
    "_process",
    "_physics_process",
    "_input",
    "_shortcut_input",
    "_unhandled_input",
    "_unhandled_key_input",
];

#[derive(Default)]
struct Plan {
    scripts: BTreeSet<String>,
    notes: Vec<String>,
    /// The new scripts would not load, and Godot would drop the old ones all the same.
    is_held: bool,
}

fn mentions(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|part| part == word)
}

fn counterpart<'a>(outline: &'a Outline, member: &Member) -> Option<&'a Member> {
    outline
        .members
        .iter()
        .find(|other| (&other.owner, &other.name) == (&member.owner, &member.name))
}

/// Why a restart is needed, for each change of one script that Godot does not follow.
fn limits(old: &Outline, new: &Outline) -> Vec<String> {
    let limit = |member: &Member| {
        let name = format!("`{}{}`", member.owner, member.shown);
        let is_class = |class: &Member| format!("{}{}.", class.owner, class.name) == member.owner;
        let may_have_objects = member.owner.is_empty() || old.members.iter().any(is_class);
        match (counterpart(old, member), member.kind) {
            (None, Kind::Field) if may_have_objects => {
                Some(format!("{name} is new, so it is null in the objects that exist"))
            }
            (None, Kind::Function) if may_have_objects && CALLBACKS.contains(&&*member.name) => {
                Some(format!("{name} is new, so it is not called for the nodes that exist"))
            }
            (Some(earlier), _) if earlier.lambdas > 0 && earlier.lambdas != member.lambdas => Some(
                format!("{name} has other arrow functions, so those that it has made are void"),
            ),
            _ => None,
        }
    };
    let base = (old.base != new.base).then(|| "the class has another base".to_owned());
    base.into_iter().chain(new.members.iter().filter_map(limit)).collect()
}

impl Plan {
    /// `unknown` are the global classes that have come since the game started.
    fn new(old: &Program, new: &Program, unknown: &mut BTreeSet<String>) -> Self {
        let mut plan = Self::default();
        let changed: Vec<_> = new.scripts().filter(|it| old.text(it) != new.text(it)).collect();
        for script in &changed {
            let source = new.source(script).unwrap_or(script);
            let Some(outline) = new.outline(script) else {
                plan.hold(format!("{source} has a syntax error, so nothing is reloaded."));
                continue;
            };
            let earlier = old.outline(script);
            let earlier_name = earlier.as_ref().and_then(|earlier| earlier.class_name.as_ref());
            unknown.extend(outline.class_name.clone().filter(|name| Some(name) != earlier_name));
            // A script that is new is read when it is first used.
            if old.text(script).is_some() {
                plan.scripts.insert((*script).to_owned());
            }
            let Some(earlier) = earlier else { continue };
            let advise = |limit| format!("Restart the game: in {source}, {limit}.");
            plan.notes.extend(limits(&earlier, &outline).into_iter().map(advise));
            let is_changed = |member: &&Member| {
                member.kind == Kind::Constant
                    && counterpart(&earlier, member).is_some_and(|it| it.text != member.text)
            };
            let constants = outline.members.iter().filter(is_changed);
            plan.add_users(new, constants.map(|member| member.name.clone()).collect());
        }
        for script in changed {
            let own = new.outline(script).and_then(|outline| outline.class_name.clone());
            let text = new.text(script).unwrap_or_default();
            let is_needed = |name: &&String| Some(*name) != own.as_ref() && mentions(text, name);
            if let Some(name) = unknown.iter().filter(is_needed).find(|it| new.class(it).is_some())
            {
                let reason = "a running game learns of no new class, so nothing is reloaded";
                plan.hold(format!("Restart the game to use `{name}`: {reason}."));
            }
        }
        plan
    }

    fn hold(&mut self, note: String) {
        self.is_held = true;
        self.notes.push(note);
    }

    /// A script has a copy of each constant that it uses, and may make its own constants of them.
    fn add_users(&mut self, program: &Program, mut constants: Vec<String>) {
        let mut seen: BTreeSet<_> = constants.iter().cloned().collect();
        while let Some(constant) = constants.pop() {
            let uses =
                |script: &&str| program.text(script).is_some_and(|it| mentions(it, &constant));
            for script in program.scripts().filter(uses) {
                self.scripts.insert(script.to_owned());
                let Some(outline) = program.outline(script) else { continue };
                let derived = outline.members.iter().filter(|it| mentions(&it.text, &constant));
                let names = derived.map(|member| member.name.clone());
                constants.extend(names.filter(|name| seen.insert(name.clone())));
            }
        }
    }
}

/// Keeps the game's scripts up with the builds.
#[derive(Default)]
pub struct Reloader {
    /// The latest build, until the game can take it.
    pub waiting: Option<Box<Program>>,
    unknown_classes: BTreeSet<String>,
    /// Godot reloads at the end of a frame, and only what it was last asked to. So a script is named
    /// again until a frame has surely ended.
    unconfirmed: BTreeSet<String>,
    reports: usize,
}

impl Reloader {
    /// Godot reports its speed once a second, between frames. The first may have been on its way.
    pub fn observe(&mut self, message: &Message) {
        self.reports += usize::from(message.name == "performance:profile_frame");
        if self.reports >= 2 {
            self.unconfirmed.clear();
        }
    }

    /// Puts the waiting build in the place of `running`, and returns whether it did.
    pub fn swap(&mut self, running: &mut Program, link: &mut Link, host: &mut dyn Host) -> bool {
        let Some(built) = self.waiting.take_if(|_| link.is_connected()) else { return false };
        let plan = Plan::new(running, &built, &mut self.unknown_classes);
        if !plan.is_held {
            *running = *built;
            host.swapped(running);
        }
        if !plan.is_held && !plan.scripts.is_empty() {
            let sources: Vec<_> = plan.scripts.iter().filter_map(|it| running.source(it)).collect();
            self.unconfirmed.extend(plan.scripts.iter().cloned());
            self.unconfirmed.retain(|script| running.text(script).is_some());
            self.reports = 0;
            let paths: Vec<_> = self.unconfirmed.iter().map(|path| Value::text(path)).collect();
            link.send(MAIN_THREAD, "reload_scripts", &paths);
            host.say(&format!("Reloaded {}.", sources.join(", ")));
        }
        plan.notes.iter().for_each(|note| host.say(note));
        !plan.is_held
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: &[(&str, &str)] = &[
        ("ts/rules.ts", "export const SPEED = 1;"),
        ("ts/boost.ts", "import { SPEED } from './rules'; export const FAST = SPEED * 2;"),
        ("ts/car.ts", "import { FAST } from './boost'; export function go() { print(FAST); }"),
        ("ts/hero.ts", "export class Hero extends Node { go() { this.ready.connect(() => {}); } }"),
        ("plain.gd", "extends Node\n"),
    ];

    fn planned(edits: &[(&str, &str)]) -> String {
        let (old, new) = (Program::built(GAME), Program::built(&[GAME, edits].concat()));
        let Plan { scripts, notes, is_held } = Plan::new(&old, &new, &mut BTreeSet::new());
        let scripts = if is_held { "held".into() } else { Vec::from_iter(scripts).join(" ") };
        [vec![scripts], notes].concat().join("\n")
    }

    #[test]
    fn only_what_changed_is_reloaded() {
        assert_eq!(planned(&[("plain.gd", "extends Node\nfunc f(): pass\n")]), "res://plain.gd");
        assert_eq!(planned(&[("ts/rules.ts", "type Unused = int; export const SPEED = 1;")]), "");
    }

    #[test]
    fn a_constant_takes_its_users_along() {
        let plan = planned(&[("ts/rules.ts", "export const SPEED = 2;")]);
        assert_eq!(plan, "res://boost.gd res://car.gd res://rules.gd");
    }

    #[test]
    fn what_godot_does_not_follow_is_named() {
        let hero = "export class Hero extends Node2D { #hp = 1; _process(_: float) {} go() {} }";
        insta::assert_snapshot!(planned(&[("ts/hero.ts", hero)]), @r"
        res://hero.gd
        Restart the game: in ts/hero.ts, the class has another base.
        Restart the game: in ts/hero.ts, `#hp` is new, so it is null in the objects that exist.
        Restart the game: in ts/hero.ts, `_process` is new, so it is not called for the nodes that exist.
        Restart the game: in ts/hero.ts, `go` has other arrow functions, so those that it has made are void.
        ");
    }

    #[test]
    fn scripts_that_would_not_load_are_held_back() {
        let foe = ("ts/foe.ts", "export class Foe extends Node {}");
        assert_eq!(planned(&[foe]), "");
        insta::assert_snapshot!(planned(&[foe, ("plain.gd", "var foe: Foe\n")]), @r"
        held
        Restart the game: in plain.gd, the class has another base.
        Restart the game: in plain.gd, `foe` is new, so it is null in the objects that exist.
        Restart the game to use `Foe`: a running game learns of no new class, so nothing is reloaded.
        ");
        insta::assert_snapshot!(planned(&[("plain.gd", "func (\n")]), @r"
        held
        plain.gd has a syntax error, so nothing is reloaded.
        ");
    }
}
