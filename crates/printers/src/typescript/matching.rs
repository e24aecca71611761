//! `match`, in its three spellings: a plain `switch`, `gd.match`, and a `switch` on `gd.pattern`
//! for arms that an arrow function could not hold.

use gdts_core_ir::*;

use super::Context;
use super::code::{Body, Code, Kind, list_like};
use super::expression::property_name;
use super::layout::Place;
use crate::document::{Document, document};

impl Context<'_> {
    pub fn choice(self, choice: &Match) -> Document {
        let arms = &choice.arms;
        if choice.uses_arrows() {
            let entries =
                list_like(arms, arms.items.iter().map(|arm| self.helper_arm(arm)).collect());
            let entries = Kind::Array(List { expanded: true, ..entries }).into();
            let call = Code::path("gd.match").call(vec![self.code(&choice.subject), entries]);
            return document![self.layout.code(&call, Place::Statement), ";"];
        }
        let inside = Self { in_switch: true, ..self };
        let last = arms.items.last();
        // Without a `default`, `tsc` would think that a value can pass every case.
        let catches_all = arms.items.iter().rfind(|arm| arm.catches_all());
        let cases = self.layout.block(arms, |arm| {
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
                patterns = vec![Code::path("gd.any_of").call(patterns)];
            }
            patterns.extend(arm.guard.iter().map(|guard| self.code(guard)));
            patterns = vec![Code::path("gd.pattern").call(patterns)];
        }
        let label = |pattern| document!["case ", self.layout.code(pattern, Place::Other), ":"];
        Document::join(patterns.iter().map(label), Document::hard_line())
    }

    fn helper_arm(self, arm: &Arm) -> Code {
        let tested = match arm.patterns.as_slice() {
            [only] => Code::property("match", self.pattern(only, false)),
            several => {
                let patterns = several.iter().map(|pattern| self.pattern(pattern, false));
                Code::property("matchMany", Kind::Array(patterns.collect::<Vec<_>>().into()).into())
            }
        };
        let guard = arm.guard.as_ref().map(|guard| Code::property("when", self.code(guard)));
        let only = arm
            .body
            .inline_statement()
            .filter(|only| !matches!(only.kind, StatementKind::Breakpoint));
        let body =
            only.map_or_else(|| Body::Block(self.block(&arm.body)), |only| self.concise(only));
        let properties = [Some(tested), guard, Some(Code::property("do", Code::arrow("()", body)))];
        let mut entry: Code =
            Kind::Object(properties.into_iter().flatten().collect::<Vec<_>>().into()).into();
        let names: Vec<_> = arm.bindings().iter().map(|bound| bound.name.as_str()).collect();
        if !names.is_empty() {
            entry = Code::arrow(
                format!("({})", names.join(", ")),
                Body::Value(entry.without_leading_brace()),
            );
        }
        if !arm.annotations.is_empty() {
            let printed = self.layout.code(&entry, Place::Other);
            entry = Kind::Other(document![self.annotations(&arm.annotations), printed]).into();
        }
        entry.trivia = Trivia { starts_line: true, ..arm.trivia.clone() };
        let beside = only.and_then(|only| only.trivia.trailing.as_deref());
        beside.into_iter().for_each(|comment| entry.trivia.add_trailing(comment.clone()));
        entry
    }

    fn pattern(self, pattern: &Pattern, in_switch: bool) -> Code {
        let rest = |is_open: bool, text: &str| is_open.then(|| Kind::Other(text.into()).into());
        match pattern {
            Pattern::Value(value) => self.code(value),
            Pattern::Wildcard => Code::path("undefined"),
            Pattern::Binding(bound) if in_switch => {
                Code::path("gd.bind").call(vec![Code::path(&bound.name)])
            }
            Pattern::Binding(bound) => Code::path(&bound.name),
            Pattern::Array { items, is_open } => {
                let parts = items.iter().map(|item| self.pattern(item, in_switch));
                Kind::Array(parts.chain(rest(*is_open, "...[]")).collect::<Vec<_>>().into()).into()
            }
            Pattern::Dictionary { entries, is_open } => {
                let parts = entries.iter().map(|(key, value)| {
                    let key: Document = match key.as_string() {
                        Some(name) => property_name(name).into(),
                        None => document!["[", self.expression(key), "]"],
                    };
                    Code::property(key, self.pattern(value, in_switch))
                });
                Kind::Object(parts.chain(rest(*is_open, "...{}")).collect::<Vec<_>>().into()).into()
            }
        }
    }
}
