//! Reports what a scene or a resource expects in vain.

use gdts_core_ir::{Code, Name};
use gdts_project::resource;
use gdts_sema::{ClassId, FileId, MemberId, Symbol, Ty};

use super::expectations::Expectations;
use super::successors::Clues;
use super::{Demand, Expectation, InScene, Outdated};
use crate::document::{Part, quoted, string};
use crate::shape::{self, Has, Kind, Script, Shape};
use crate::{Finding, Wiring, spelling};

/// The flag of a connection that passes its sender as one more argument.
const APPEND_SOURCE_OBJECT: u32 = 16;

impl<'a> InScene<'a> {
    pub(super) fn new(part: Part<'a>, finding: Finding) -> Self {
        Self { path: &part.document.path, text: &part.document.text, finding, script: None }
    }
}

impl Expectation<'_> {
    pub(super) fn finding(&self, code: Code, message: String, hint: &str) -> Finding {
        Finding::new(code, self.span, &self.name, message, hint)
    }
}

impl<'a> Wiring<'a> {
    /// In the order of the files. `was_built_with` tells whether a file's last output has a member.
    pub fn in_scenes(&self, was_built_with: &dyn Fn(FileId, &str) -> bool) -> Vec<InScene<'a>> {
        let Expectations { all, lost: mut found } = self.expectations();
        let declared =
            all.iter().map(|one| self.has(self.holder(one), one.demand.kind(), &one.name));
        let used = declared.filter_map(|has| match has {
            Has::Declared(Symbol::Member(member)) => Some(member),
            _ => None,
        });
        let clues = Clues { used: used.collect(), was_built_with };
        found.extend(all.iter().filter_map(|expectation| self.judge(expectation, &clues)));
        for (_, part) in self.files.parts() {
            let paths = self.judge_paths(part).into_iter().chain(self.judge_base(part));
            found.extend(paths.map(|finding| InScene::new(part, finding)));
        }
        let place = |one: &InScene<'a>| (one.path, one.finding.diagnostic.span.start);
        found.sort_by_key(place);
        found.dedup_by_key(|one| place(one));
        found
    }

    pub(super) fn holder(&self, expectation: &Expectation) -> Shape {
        let node = expectation.node.as_ref();
        node.map_or_else(|| self.resource_shape(expectation.part), |node| self.node_shape(node))
    }

    /// Whether the node lacks the member in its own scene, and with any script that another gives it.
    pub(super) fn is_missing(&self, expectation: &Expectation) -> bool {
        let lacks = |shape| self.has(shape, expectation.demand.kind(), &expectation.name).is_no();
        lacks(self.holder(expectation))
            && self.node_shapes(expectation.node.as_slice()).into_iter().all(lacks)
    }

    fn judge(&self, expectation: &Expectation<'a>, clues: &Clues) -> Option<InScene<'a>> {
        let shape = self.holder(expectation);
        let (finding, script) = match self.has(shape, expectation.demand.kind(), &expectation.name)
        {
            _ if matches!(expectation.demand, Demand::Listed) => return None,
            Has::Declared(symbol) => {
                let script = match symbol {
                    Symbol::Member(member) => {
                        Some(self.outdated(self.program.member(member).class, Some(member)))
                    }
                    _ => None,
                };
                (self.judge_fit(expectation, symbol)?, script)
            }
            Has::No if self.is_missing(expectation) => {
                self.judge_missing(expectation, shape, clues)?
            }
            _ => return None,
        };
        Some(InScene { script, ..InScene::new(expectation.part, finding) })
    }

    fn outdated(&self, class: ClassId, member: Option<MemberId>) -> Outdated {
        let info = self.program.class(class);
        let node = member.and_then(|member| self.program.member(member).node);
        let span = node.map_or(info.node.span, |node| node.name_span());
        Outdated { file: info.file, span, successors: Vec::new() }
    }

    fn judge_missing(
        &self,
        expectation: &Expectation<'a>,
        shape: Shape,
        clues: &Clues,
    ) -> Option<(Finding, Option<Outdated>)> {
        let (name, kind, holder) =
            (&expectation.name, expectation.demand.kind(), self.shape_name(shape));
        let class = if let Script::Known(class) = shape.script { Some(class) } else { None };
        let lack = format!("`{holder}` has no {} `{name}`", kind.noun());
        let (code, message, hint) = match expectation.demand {
            Demand::Signal => (
                Code::MissingSignal,
                format!("{lack} to connect"),
                "declare it, or remove the connection",
            ),
            Demand::Handler(_) => {
                let signal = expectation.part.attribute("signal").and_then(quoted)?;
                (
                    Code::MissingHandler,
                    format!("{lack} for the signal `{signal}`"),
                    "declare it, or remove the connection",
                )
            }
            Demand::Called(_) | Demand::Driven => (
                Code::AnimatedMember,
                format!("{lack} for this track"),
                "declare it, or remove the track",
            ),
            Demand::Stored(_) | Demand::Listed => (
                Code::StoredProperty,
                format!("{lack}, so this value is lost"),
                "export it again, or remove the value",
            ),
        };
        let mut finding = expectation.finding(code, message, hint);
        let Some(class) = class else {
            let meant = spelling::similar(name, self.member_names(shape, kind));
            return Some((finding.meaning(meant), None));
        };
        let (successors, is_likely) = self.successors(expectation, class, clues);
        let first = successors.first().copied();
        let successors: Vec<_> =
            successors.iter().map(|member| self.program.member(*member).name.clone()).collect();
        finding.diagnostic.hint = spelling::choices(&successors, hint);
        let meant = successors.first().filter(|_| is_likely).map(Name::to_string);
        let meant = meant.or_else(|| spelling::misspelled(name, self.member_names(shape, kind)));
        let owner = first.map_or(class, |member| self.program.member(member).class);
        Some((finding.meaning(meant), Some(Outdated { successors, ..self.outdated(owner, first) })))
    }

    /// What is wrong with a member that is there.
    pub(super) fn judge_fit(
        &self,
        expectation: &Expectation<'a>,
        symbol: Symbol,
    ) -> Option<Finding> {
        match (&expectation.demand, symbol) {
            (Demand::Stored(value), Symbol::Member(field)) => {
                self.judge_stored(expectation, field, value)
            }
            (Demand::Called(count), _) => {
                self.judge_arguments(expectation, symbol, &vec![Ty::Variant; *count], "this track")
            }
            (Demand::Handler(Some(from)), _) => {
                let signal = expectation.part.attribute("signal").and_then(string)?;
                let Has::Declared(sent) = self.has(self.node_shape(from), Kind::Signal, &signal)
                else {
                    return None;
                };
                let sender = format!("the signal `{signal}`");
                let judge = |sent| {
                    self.judge_arguments(
                        expectation,
                        symbol,
                        &passed_on(expectation.part, sent),
                        &sender,
                    )
                };
                let declared = self.parameters(sent)?.parameters;
                judge(declared.clone()).filter(|_| {
                    self.emissions(sent, &declared).into_iter().all(|sent| judge(sent).is_some())
                })
            }
            _ => None,
        }
    }

    /// What scripts pass to a signal, which Godot does not hold to the `declared` parameters.
    fn emissions(&self, signal: Symbol, declared: &[Ty]) -> Vec<Vec<Ty>> {
        let Symbol::Member(signal) = signal else { return Vec::new() };
        let known = |(position, ty): (usize, &Ty)| match declared.get(position) {
            Some(declared) if ty.is_dynamic() && !declared.is_object() => declared.clone(),
            _ => ty.clone(),
        };
        let all = self.run_time().emitted.get(&signal).into_iter().flatten();
        all.take(spelling::MOST_CANDIDATES)
            .map(|types| types.iter().enumerate().map(known).collect())
            .collect()
    }

    fn judge_arguments(
        &self,
        expectation: &Expectation,
        symbol: Symbol,
        given: &[Ty],
        sender: &str,
    ) -> Option<Finding> {
        let name = &expectation.name;
        let code = if matches!(expectation.demand, Demand::Called(_)) {
            Code::AnimatedMember
        } else {
            Code::HandlerParameters
        };
        let signature = self.parameters(symbol)?;
        let message = if signature.takes(given.len()) {
            let mut pairs = given.iter().zip(&signature.parameters);
            let (given, taken) = pairs.find(|(given, taken)| !self.converts(given, taken))?;
            format!(
                "`{name}` takes `{}` where {sender} gives `{}`",
                self.type_name(taken),
                self.type_name(given)
            )
        } else {
            let takes = shape::arguments(signature.required, signature.parameters.len());
            format!("`{name}` takes {takes}, and {sender} gives {}", given.len())
        };
        let types: Vec<_> = given.iter().map(|ty| self.type_name(ty)).collect();
        Some(expectation.finding(
            code,
            message,
            &format!("did you mean `{name}({})`?", types.join(", ")),
        ))
    }

    /// The files that a section names.
    fn judge_paths(&self, part: Part<'a>) -> Vec<Finding> {
        let (document, settings) = (part.document, self.program.settings);
        let judge = |path: &str| {
            self.judge_path(&document.path, &string(&format!("\"{path}\""))?, document.span(path))
        };
        if part.kind() == "ext_resource" {
            let is_found = settings
                .locate(&document.path, &part.reference())
                .is_some_and(|file| self.has_file(&file));
            // Godot may know the uid from a binary file, which has then only moved.
            let is_binary =
                |path: &&str| [".res", ".scn"].iter().any(|ending| path.ends_with(ending));
            let path = part.attribute("path").and_then(quoted).filter(|_| !is_found);
            let found = path.and_then(|path| {
                judge(path).filter(|found| !is_binary(&path) || found.meant.is_none())
            });
            return Vec::from_iter(found);
        }
        let is_path = |name: &str| match part.kind() {
            "autoload" => true,
            "application" => name == "run/main_scene",
            kind => {
                matches!(kind, "node" | "resource" | "sub_resource")
                    && !name.starts_with("metadata/_")
            }
        };
        let values = part
            .properties()
            .filter(|property| is_path(property.name) && property.value.starts_with('"'));
        let paths = values
            .filter_map(|property| quoted(property.value))
            .map(|path| path.trim_start_matches('*'));
        let paths = paths.filter(|path| crate::scripts::is_whole_path(path));
        paths
            .chain(part.attribute("instance_placeholder").and_then(quoted))
            .filter_map(judge)
            .collect()
    }

    /// Godot leaves an object without a script that extends another class than its own.
    fn judge_base(&self, part: Part<'a>) -> Option<Finding> {
        let Script::Known(class) = self.script_on(part) else { return None };
        let (own, base) =
            (self.program.api.class(part.class()?)?, self.program.engine_base(class)?);
        if self.extends(own.name, base.name) {
            return None;
        }
        let message = format!(
            "`{}` extends `{}`, so a `{}` cannot have it",
            self.class_name(class),
            base.name,
            own.name
        );
        let (span, hint) = (
            part.document.span(part.property("script")?),
            format!("did you mean to extend `{}`?", own.name),
        );
        Some(Finding::new(Code::NodeClass, span, "", message, &hint))
    }
}

/// The arguments that a connection makes of its signal's.
fn passed_on(connection: Part, mut arguments: Vec<Ty>) -> Vec<Ty> {
    let number =
        |key| connection.attribute(key).and_then(|value| value.parse::<u32>().ok()).unwrap_or(0);
    arguments.truncate(arguments.len().saturating_sub(number("unbinds") as usize));
    arguments.extend((number("flags") & APPEND_SOURCE_OBJECT != 0).then_some(Ty::Variant));
    let bound = resource::items(connection.attribute("binds").unwrap_or_default());
    arguments.extend(bound.map(super::values::plain_type));
    arguments
}
