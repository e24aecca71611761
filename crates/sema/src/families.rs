//! What the methods of one name, in classes that extend each other, say about each other.
//!
//! The answers are kept, since asking anew for each of a long line of overrides takes quadratic time.

use std::cmp::Reverse;
use std::sync::OnceLock;

use gdts_core_ir::*;

use crate::{ClassId, Language, MemberId, Program, Symbol, Ty};

/// About all the methods that one overrides.
#[derive(Clone, Copy, Default)]
pub struct Overridden {
    /// The topmost, which may be the engine's.
    pub root: Option<Symbol>,
    pub states_value: bool,
    /// One that states a value is the engine's or TypeScript already, so it keeps its result.
    pub fixes_result: bool,
    pub is_promise: bool,
}

#[derive(Default)]
pub(crate) struct Families {
    /// By member.
    known: OnceLock<Vec<Known>>,
    without_body: OnceLock<Vec<MemberId>>,
}

/// All but the first are about a whole family, and are kept for its topmost method.
#[derive(Default)]
struct Known {
    overridden: OnceLock<Overridden>,
    awaits: OnceLock<bool>,
    gives_value: OnceLock<bool>,
    giving_null: OnceLock<Box<[ClassId]>>,
}

impl<'a> Program<'a> {
    fn known(&self, member: MemberId) -> &Known {
        let all = || self.members().map(|_| Known::default()).collect();
        &self.families.known.get_or_init(all)[member.position()]
    }

    pub fn overridden(&self, method: MemberId) -> Overridden {
        let (info, kept) = (self.member(method), |one| &self.known(one).overridden);
        let line = [method].into_iter().chain(self.namesakes_above(info.class, &info.name));
        let unknown: Vec<_> = line.take_while(|one| kept(*one).get().is_none()).collect();
        for one in unknown.into_iter().rev() {
            let above = overridden(self, one).map(|next| self.overridden_and(next));
            kept(one).get_or_init(|| above.unwrap_or_default());
        }
        kept(method).get().copied().unwrap_or_default()
    }

    fn result(&self, method: Symbol) -> Ty {
        self.symbol_type(method)
            .signature()
            .map(|method| method.returns.clone())
            .unwrap_or_default()
    }

    pub fn states_value(&self, method: Symbol) -> bool {
        let result = self.result(method);
        !result.is_dynamic() && result != Ty::Void
    }

    /// What a method overrides, and the method too.
    fn overridden_and(&self, method: Symbol) -> Overridden {
        let member = if let Symbol::Member(member) = method { Some(member) } else { None };
        let above = member.map(|member| self.overridden(member)).unwrap_or_default();
        let info = member.map(|member| self.member(member));
        let function = info.and_then(|info| info.function());
        let is_open = function.is_some()
            && info.is_some_and(|info| self.file_of(info.class).language == Language::GdScript);
        let states_value = self.states_value(method);
        Overridden {
            root: above.root.or(Some(method)),
            states_value: above.states_value || states_value,
            fixes_result: above.fixes_result || states_value && !is_open,
            is_promise: above.is_promise
                || matches!(self.result(method), Ty::Promise(_))
                || function.is_some_and(awaits),
        }
    }

    /// The script's topmost method of this one's name.
    fn head(&self, method: MemberId) -> MemberId {
        let info = self.member(method);
        self.topmost_member(info.class, &info.name).unwrap_or(method)
    }

    fn versions(&self, head: MemberId) -> impl Iterator<Item = (ClassId, &'a Function)> {
        let below = self.overrides(self.member(head).class, &self.member(head).name);
        let all = below.into_iter().chain([head]).map(|one| self.member(one));
        all.filter_map(|one| Some((one.class, one.function()?)))
    }

    pub fn family_awaits(&self, method: MemberId) -> bool {
        let head = self.head(method);
        *self.known(head).awaits.get_or_init(|| self.versions(head).any(|(_, one)| awaits(one)))
    }

    pub fn family_gives_value(&self, method: MemberId) -> bool {
        let head = self.head(method);
        let gives = |(_, one): (_, &Function)| one.body.as_ref().is_none_or(Block::returns_value);
        *self.known(head).gives_value.get_or_init(|| self.versions(head).any(gives))
    }

    /// Whether a method, or an override of it, returns `null`.
    pub fn may_give_null(&self, method: MemberId) -> bool {
        let head = self.head(method);
        let classes = self.known(head).giving_null.get_or_init(|| {
            self.versions(head)
                .filter(|(_, one)| returns_null(one))
                .map(|(class, _)| class)
                .collect()
        });
        classes.iter().any(|class| self.extends(*class, self.member(method).class))
    }

    /// The methods that have no body in a class, those of the nearest ancestors first.
    pub fn abstract_methods(&self, class: ClassId) -> impl Iterator<Item = MemberId> {
        let all = self.families.without_body.get_or_init(|| {
            let lacks_body =
                |one: &MemberId| self.member(*one).function().is_some_and(|one| one.body.is_none());
            let mut all: Vec<_> = self.members().filter(lacks_body).collect();
            all.sort_by_key(|one| Reverse(self.numbers(self.member(*one).class).start));
            all
        });
        all.iter().copied().filter(move |method| {
            let info = self.member(*method);
            let is_function = |one: &MemberId| self.member(*one).function().is_some();
            self.extends(class, info.class)
                && self.namesakes(class, &info.name).find(is_function) == Some(*method)
        })
    }
}

fn overridden(program: &Program, method: MemberId) -> Option<Symbol> {
    let method = program.member(method);
    program.member_above(method.class, &method.name).map(Symbol::Member).or_else(|| {
        let (symbol, _) =
            program.access(&Ty::Engine(program.engine_base(method.class)?), &method.name, true);
        Some(symbol).filter(|symbol| *symbol != Symbol::Unresolved)
    })
}

fn awaits(function: &Function) -> bool {
    function.is_async || function.body.as_ref().is_some_and(Block::awaits)
}

fn returns_null(function: &Function) -> bool {
    fn can_be_null(value: &Expression) -> bool {
        match &value.kind {
            ExpressionKind::Conditional { then, otherwise, .. } => {
                can_be_null(then) || can_be_null(otherwise)
            }
            kind => matches!(kind, ExpressionKind::Null),
        }
    }
    let gives_null = |statement: &Statement| matches!(&statement.kind, StatementKind::Return(Some(value)) if can_be_null(value));
    function.body.as_ref().is_some_and(|body| body.any_statement(true, &gives_null))
}
