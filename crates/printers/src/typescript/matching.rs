//! `match`, in its three spellings: a plain `switch`, `gd.match`, and a `switch` on `gd.pattern`
//! for arms that an arrow function could not hold.

use gdts_core_ir::*;

use super::expression::property_name;
use super::lists::{self, Brackets};
use super::{Context, comments};
use crate::document::{Document, document};

impl Context<'_> {
    pub fn choice(self, choice: &Match) -> Document {
        let arms = &choice.arms;
        if choice.uses_arrows() {
            let parts = arms.items.iter().map(|arm| self.helper_arm(arm)).collect();
            let rows = lists::rows(Brackets::Square, arms, parts, true);
            return document!["gd.match(", self.expression(&choice.subject), ", ", rows, ");"];
        }
        let inside = Self { in_switch: true, ..self };
        let last = arms.items.last();
        // Without a `default`, `tsc` would think that a value can pass every case.
        let catches_all = arms.items.iter().rfind(|arm| arm.catches_all());
        let cases = comments::block(arms, |arm| {
            let is_default = arm.is_default() && last.is_some_and(|last| std::ptr::eq(last, arm));
            let labels = match catches_all.filter(|all| std::ptr::eq(*all, arm)) {
                _ if is_default => "default:".into(),
                Some(_) if choice.is_helper => {
                    document![self.labels(arm, true), Document::hard_line(), "default:"]
                }
                _ => self.labels(arm, choice.is_helper),
            };
            document![
                Document::mark(arm.span),
                self.annotations(&arm.annotations),
                inside.case(labels, &arm.body, choice.has_breaks && !arm.body.always_jumps())
            ]
        });
        let switch = document![self.head("switch", &choice.subject), " ", cases];
        let mut bindings: Vec<_> =
            arms.items.iter().flat_map(Arm::bindings).map(|bound| &bound.name).collect();
        bindings.sort();
        bindings.dedup();
        if bindings.is_empty() {
            return switch;
        }
        let declared =
            Document::join(bindings.into_iter().map(|name| document![name, ": any"]), ", ");
        let lines =
            document![Document::hard_line(), "let ", declared, ";", Document::hard_line(), switch];
        document!["{", lines.indent(), Document::hard_line(), "}"]
    }

    fn case(self, labels: Document, body: &Block, needs_break: bool) -> Document {
        // A `Break` would leave the loop around.
        let word = StatementKind::Expression(Expression::name("break", Span::default()));
        match (needs_break, body.inline_statement()) {
            (false, _) => {}
            (true, Some(_)) => {
                return document![
                    self.case(labels, body, false),
                    document![Document::hard_line(), "break;"].indent()
                ];
            }
            (true, None) => {
                let (mut body, mut last) = (body.clone(), Statement::new(word, Span::default()));
                last.trivia.leading = std::mem::take(&mut body.closing);
                body.expanded |= body.items.is_empty() && last.trivia.has_comments();
                body.items.push(last);
                return self.case(labels, &body, false);
            }
        }
        if body.inline_statement().is_none() {
            return self.clause(labels, body);
        }
        document![labels, self.clause(Document::default().broken(), body)]
    }

    fn labels(self, arm: &Arm, is_helper: bool) -> Document {
        let mut patterns: Vec<_> =
            arm.patterns.iter().map(|pattern| self.pattern(pattern, true)).collect();
        if is_helper {
            if patterns.len() > 1 {
                patterns = vec![document!["gd.any_of", lists::fitted(Brackets::Round, patterns)]];
            }
            patterns.extend(arm.guard.iter().map(|guard| self.expression(guard)));
            patterns = vec![document!["gd.pattern", lists::fitted(Brackets::Round, patterns)]];
        }
        Document::join(
            patterns.into_iter().map(|label| document!["case ", label, ":"]),
            Document::hard_line(),
        )
    }

    fn helper_arm(self, arm: &Arm) -> Document {
        let mut patterns: Vec<_> =
            arm.patterns.iter().map(|pattern| self.pattern(pattern, false)).collect();
        let tested = match patterns.len() {
            1 => document!["match: ", patterns.pop()],
            _ => document!["matchMany: ", lists::fitted(Brackets::Square, patterns)],
        };
        let guard = arm.guard.as_ref().map(|guard| document!["when: ", self.expression(guard)]);
        let only = arm
            .body
            .inline_statement()
            .filter(|only| !matches!(only.kind, StatementKind::Breakpoint));
        let body =
            only.map_or_else(|| document![" ", self.block(&arm.body)], |only| self.concise(only));
        let properties = [Some(tested), guard, Some(document!["do: () =>", body])];
        let object = lists::fitted(Brackets::Curly, properties.into_iter().flatten().collect());
        let bindings = arm.bindings();
        let entry = if bindings.is_empty() {
            object
        } else {
            let names = Document::join(bindings.iter().map(|bound| (&bound.name).into()), ", ");
            document!["(", names, ") => (", object, ")"]
        };
        document![
            self.annotations(&arm.annotations),
            entry,
            only.map(|only| comments::trailing(&only.trivia.trailing))
        ]
    }

    fn pattern(self, pattern: &Pattern, in_switch: bool) -> Document {
        let enclosed = |brackets, mut parts: Vec<Document>, empty: &str, is_open: bool| {
            parts.extend(is_open.then(|| document!["...", empty]));
            if parts.is_empty() { empty.into() } else { lists::fitted(brackets, parts) }
        };
        match pattern {
            Pattern::Value(value) => self.expression(value),
            Pattern::Wildcard => "undefined".into(),
            Pattern::Binding(bound) if in_switch => document!["gd.bind(", &bound.name, ")"],
            Pattern::Binding(bound) => (&bound.name).into(),
            Pattern::Array { items, is_open } => {
                let parts = items.iter().map(|item| self.pattern(item, in_switch));
                enclosed(Brackets::Square, parts.collect(), "[]", *is_open)
            }
            Pattern::Dictionary { entries, is_open } => {
                let parts = entries.iter().map(|(key, value)| {
                    let key = match key.as_string() {
                        Some(name) => property_name(name).into(),
                        None => document!["[", self.expression(key), "]"],
                    };
                    document![key, ": ", self.pattern(value, in_switch)]
                });
                enclosed(Brackets::Curly, parts.collect(), "{}", *is_open)
            }
        }
    }
}
