//! What the methods of one name, in classes that extend each other, say about each other's results.
//!
//! The answers are kept, since asking anew for each of a long line of overrides takes quadratic time.

use std::cell::OnceCell;

use gdts_core_ir::*;
use gdts_sema::{ClassId, Language, MemberId, Program, Symbol, Ty};
use rustc_hash::FxHashMap;

/// About all the methods that one overrides.
#[derive(Clone, Copy, Default)]
pub struct Above {
    /// The topmost, which may be the engine's.
    pub root: Option<Symbol>,
    pub states_value: bool,
    /// One that states a value is the engine's or TypeScript already, so it keeps its result.
    pub fixes_result: bool,
    pub is_promise: bool,
}

/// About a script's method that overrides no other script's, and all its overrides.
pub struct Family<'a> {
    methods: Vec<(ClassId, &'a Function)>,
    awaits: OnceCell<bool>,
    gives_value: OnceCell<bool>,
    giving_null: OnceCell<Vec<ClassId>>,
}

impl Family<'_> {
    pub fn awaits(&self) -> bool {
        *self.awaits.get_or_init(|| self.methods.iter().any(|(_, method)| awaits(method)))
    }

    pub fn gives_value(&self) -> bool {
        let mut bodies = self.methods.iter().map(|(_, method)| method.body.as_ref());
        *self.gives_value.get_or_init(|| bodies.any(|body| body.is_none_or(Block::returns_value)))
    }

    /// Whether a method, or an override of it, returns `null`.
    pub fn gives_null_from(&self, program: &Program, method: MemberId) -> bool {
        let giving = self.methods.iter().filter(|(_, method)| returns_null(method));
        let classes = self.giving_null.get_or_init(|| giving.map(|(class, _)| *class).collect());
        classes.iter().any(|class| program.extends(*class, program.member(method).class))
    }
}

pub struct Families<'p, 'a> {
    program: &'p Program<'a>,
    above: FxHashMap<MemberId, Above>,
    /// By the topmost method.
    families: FxHashMap<MemberId, Family<'a>>,
}

impl<'p, 'a> Families<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self { program, above: FxHashMap::default(), families: FxHashMap::default() }
    }

    pub fn above(&mut self, method: MemberId) -> Above {
        let (program, info) = (self.program, self.program.member(method));
        let line = [method].into_iter().chain(program.namesakes_above(info.class, &info.name));
        let unknown: Vec<_> = line.take_while(|one| !self.above.contains_key(one)).collect();
        for one in unknown.into_iter().rev() {
            let above = overridden(program, one).map(|next| self.with(next));
            self.above.insert(one, above.unwrap_or_default());
        }
        self.above.get(&method).copied().unwrap_or_default()
    }

    /// What is above a method, and the method too.
    fn with(&self, method: Symbol) -> Above {
        let program = self.program;
        let member = if let Symbol::Member(member) = method { Some(member) } else { None };
        let above = member.and_then(|member| self.above.get(&member)).copied().unwrap_or_default();
        let info = member.map(|member| program.member(member));
        let function = info.and_then(|info| info.function());
        let is_open = function.is_some()
            && info.is_some_and(|info| program.file_of(info.class).language == Language::GdScript);
        let states_value = states_value(program, method);
        Above {
            root: above.root.or(Some(method)),
            states_value: above.states_value || states_value,
            fixes_result: above.fixes_result || states_value && !is_open,
            is_promise: above.is_promise
                || matches!(result(program, method), Ty::Promise(_))
                || function.is_some_and(awaits),
        }
    }

    pub fn of(&mut self, method: MemberId) -> &Family<'a> {
        let (program, info) = (self.program, self.program.member(method));
        let top = program.topmost_member(info.class, &info.name).unwrap_or(method);
        self.families.entry(top).or_insert_with(|| {
            let all = program.overrides(program.member(top).class, &info.name);
            let all = all.into_iter().chain([top]).map(|one| program.member(one));
            let methods = all.filter_map(|one| Some((one.class, one.function()?))).collect();
            let (awaits, gives_value, giving_null) = Default::default();
            Family { methods, awaits, gives_value, giving_null }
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

fn result(program: &Program, method: Symbol) -> Ty {
    program.symbol_type(method).signature().map(|method| method.returns.clone()).unwrap_or_default()
}

pub fn states_value(program: &Program, method: Symbol) -> bool {
    let result = result(program, method);
    !result.is_dynamic() && result != Ty::Void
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
