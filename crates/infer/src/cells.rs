//! The places that values flow between, and the members that read and write them.

use std::sync::{Arc, PoisonError, RwLock};

use gdts_core_ir::*;
use gdts_godot_api::ApiType;
use gdts_sema::{ClassId, Facts, FileId, Language, MemberId, Program, Role, Symbol, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::family::Family;
use crate::nodes::Nodes;
use crate::value::{Atom, Site, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// A signal, or the topmost of a family of overrides, which have one signature.
    Member(MemberId),
    Lambda(Site),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Local(Site),
    Field(MemberId),
    Parameter(Routine, usize),
    Result(Routine),
    /// All that a container holds.
    Elements(Site),
    Keys(Site),
    /// What a dictionary holds under a key that is written out, and what under computed ones.
    Entry(Site, Name),
    Rest(Site),
    /// What is passed to a method, or assigned to a field, of an object that is not known.
    Argument(Name, usize),
    Assigned(Name),
    /// The nodes that code adds to a group.
    Group(Name),
    /// The nodes that code adds an instance of the class to, and those that it adds to one.
    Parent(ClassId),
    Children(ClassId),
}

/// A member that is no class: what the work list holds.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub file: FileId,
    pub id: MemberId,
    pub node: &'a Member,
}

type Subclasses = (Ty, Arc<[Ty]>);

pub struct World<'p, 'a> {
    pub program: &'p Program<'a>,
    /// By file. A TypeScript file has none, and its code is not followed.
    pub facts: &'p [Option<Facts>],
    pub units: Vec<Unit<'a>>,
    pub nodes: Nodes,
    /// The types are for Godot, so they must be certain.
    pub is_proving: bool,
    /// The engine's `Node`.
    node: Ty,
    roots: FxHashMap<MemberId, MemberId>,
    families: FxHashMap<MemberId, Family>,
    /// A getter's result and a setter's parameter have the type of their field.
    accessors: FxHashMap<Cell, MemberId>,
    /// The methods that only ever return one parameter, and its position.
    echoes: FxHashMap<MemberId, usize>,
    /// For a name and a class, the subclasses that bring in such a member.
    subclasses: RwLock<FxHashMap<Name, Vec<Subclasses>>>,
}

impl<'p, 'a> World<'p, 'a> {
    pub fn new(program: &'p Program<'a>, facts: &'p [Option<Facts>], is_proving: bool) -> Self {
        let nodes = if is_proving { Nodes::default() } else { Nodes::of(program) };
        let (units, roots, families, accessors, echoes, subclasses) = Default::default();
        let mut world = Self {
            program,
            facts,
            units,
            nodes,
            is_proving,
            node: program.engine_type(ApiType::Named("Node")),
            roots,
            families,
            accessors,
            echoes,
            subclasses,
        };
        for class in program.classes() {
            for id in program.class(class).members.values() {
                world.add(*id);
            }
        }
        for Unit { id, .. } in world.units.clone() {
            let info = program.member(id);
            let is_alone = world.family(id).len() == 1 && !is_proving;
            world.echoes.extend(
                info.function()
                    .filter(|_| is_alone)
                    .and_then(echoed)
                    .map(|position| (id, position)),
            );
            for accessor in info.field().iter().flat_map(|field| &field.accessors.items) {
                if let AccessorBody::Named(name) = &accessor.body
                    && let Some(Symbol::Member(method)) =
                        program.class_member(info.class, name, true)
                {
                    let routine = world.routine(method);
                    let cell = if accessor.is_setter {
                        Cell::Parameter(routine, 0)
                    } else {
                        Cell::Result(routine)
                    };
                    world.accessors.entry(cell).or_insert(id);
                }
            }
        }
        world
    }

    fn add(&mut self, id: MemberId) {
        let (program, info) = (self.program, self.program.member(id));
        if let Some(function) = info.function() {
            let topmost = program.topmost_member(info.class, &info.name);
            let root = topmost.filter(|_| info.name != "_init").unwrap_or(id);
            self.roots.insert(id, root);
            self.families.entry(root).or_default().add(id, function);
        }
        let file = program.class(info.class).file;
        let has_code = matches!(
            info.role,
            Role::Field { .. } | Role::Method { .. } | Role::Signal | Role::Constant
        );
        if let Some(node) = info.node.filter(|_| has_code && self.facts[file].is_some()) {
            self.units.push(Unit { file, id, node });
        }
    }

    pub fn routine(&self, member: MemberId) -> Routine {
        Routine::Member(self.roots.get(&member).copied().unwrap_or(member))
    }

    /// A method with all that override it or that it overrides.
    pub fn family(&self, method: MemberId) -> &[MemberId] {
        self.signature(method).map_or(&[], |family| &family.methods)
    }

    /// What those have stated between them.
    pub fn signature(&self, method: MemberId) -> Option<&Family> {
        self.families.get(self.roots.get(&method)?)
    }

    /// The methods whose family has one outside the sorted `files`.
    pub fn methods_reaching_beyond(&self, files: &[FileId]) -> FxHashSet<MemberId> {
        let is_outside = |method: &MemberId| files.binary_search(&self.file_of(*method)).is_err();
        let families =
            self.families.values().filter(|family| family.methods.iter().any(is_outside));
        families.flat_map(|family| family.methods.iter().copied()).collect()
    }

    /// Whether the values in a place of this type can tell more than the type does.
    pub fn may_hold_more(&self, stated: &Ty) -> bool {
        !self.is_proving
            && match stated.without_null() {
                // A node has its place in a scene.
                Ty::Script(class) => {
                    self.program.has_subclasses(class)
                        || self.program.inherits(&Ty::Script(class), &self.node)
                }
                Ty::Engine(_) => true,
                _ => stated.is_container() && !stated.has_element_type(),
            }
    }

    /// What a place of this type holds, where they cannot.
    pub fn all_of(&self, stated: &Ty) -> Value {
        match stated.without_null() {
            class @ Ty::Script(_) if !self.is_proving => {
                let mut value = Value::atom(Atom::Plain(class.clone()));
                value.add(Atom::Bound(class));
                value
            }
            _ => Value::of(stated),
        }
    }

    pub fn parameter(&self, routine: Routine, position: usize) -> Cell {
        self.shared(Cell::Parameter(routine, position))
    }

    pub fn result(&self, routine: Routine) -> Cell {
        self.shared(Cell::Result(routine))
    }

    /// The cells that other code fills when it uses a member.
    pub fn inputs(&self, member: MemberId) -> impl Iterator<Item = Cell> {
        let info = self.program.member(member);
        let count = info.node.map_or(0, |node| parameters(node).len());
        (0..count)
            .map(move |position| self.parameter(self.routine(member), position))
            .chain(info.field().map(|_| Cell::Field(member)))
    }

    fn shared(&self, cell: Cell) -> Cell {
        self.accessors.get(&cell).map_or(cell, |field| Cell::Field(*field))
    }

    pub fn echoed(&self, method: MemberId) -> Option<usize> {
        self.echoes.get(&method).copied()
    }

    pub fn subclasses_with(&self, base: &Ty, name: &str) -> Arc<[Ty]> {
        let base = base.erased();
        let known = self.subclasses.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, found)) =
            known.get(name).and_then(|bases| bases.iter().find(|(own, _)| *own == base))
        {
            return found.clone();
        }
        drop(known);
        let found = Arc::<[Ty]>::from(self.program.subclasses_with(&base, name));
        let mut known = self.subclasses.write().unwrap_or_else(PoisonError::into_inner);
        known.entry(name.into()).or_default().push((base, found.clone()));
        found
    }

    pub fn file_of(&self, member: MemberId) -> FileId {
        self.program.class(self.program.member(member).class).file
    }

    pub fn is_in_addon(&self, member: MemberId) -> bool {
        self.program.file(self.file_of(member)).script.split('/').any(|folder| folder == "addons")
    }

    pub fn is_followed(&self, member: MemberId) -> bool {
        self.program.file(self.file_of(member)).language == Language::GdScript
    }

    /// The type that an annotation or `:=` gives a variable, unless that is `Variant`.
    pub fn stated(&self, file: FileId, variable: &Variable) -> Option<&'p Ty> {
        let ty = &self.facts[file].as_ref()?.get(variable.id).ty;
        (is_stated(variable) && !ty.is_dynamic()).then_some(ty)
    }

    pub fn stated_result(&self, file: FileId, function: &Function) -> Option<&'p Ty> {
        Some(&self.facts[file].as_ref()?.get(function.returns.as_ref()?.id).ty)
            .filter(|ty| !ty.is_dynamic())
    }
}

pub fn is_stated(variable: &Variable) -> bool {
    variable.declared.is_some() || variable.is_inferred
}

/// Those of a method or a signal.
pub fn parameters(member: &Member) -> &[Parameter] {
    match &member.kind {
        MemberKind::Function(Function { parameters, .. })
        | MemberKind::Signal { parameters: Some(parameters), .. } => &parameters.items,
        _ => &[],
    }
}

fn echoed(function: &Function) -> Option<usize> {
    let body =
        function.body.as_ref().filter(|body| function.returns.is_none() && body.always_jumps())?;
    let is_echoed = |own: &Parameter| {
        let is_it = |value: &Expression| value.as_name() == Some(&own.variable.name);
        let does_otherwise = |statement: &Statement| match &statement.kind {
            StatementKind::Return(value) => !value.as_ref().is_some_and(is_it),
            StatementKind::Assign { target, .. } => is_it(target),
            _ => false,
        };
        !own.is_rest && !is_stated(&own.variable) && !body.any_statement(true, &does_otherwise)
    };
    function.parameters.items.iter().position(is_echoed)
}
