//! Follows the values through one member: what it reads, what it writes, and how it uses each.

mod by_name;
mod callables;
mod calls;
mod containers;
mod engine;
mod expressions;
mod lookups;
mod narrowing;
mod operators;
mod statements;

use gdts_core_ir::*;
use gdts_sema::{Facts, Program, Symbol, Ty};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::cells::{self, Cell, Routine, Unit, World};
use crate::solution::Solution;
use crate::table::Position;
use crate::uses::Use;
use crate::value::{Atom, Site, Value};
use narrowing::Flow;

/// What the choice of types needs, beside the cells.
#[derive(Default)]
pub struct Findings {
    pub uses: Vec<(Cell, Use)>,
    /// The member accesses that the GDScript's own types do not explain, and the classes that their objects have.
    pub objects: Vec<(Span, Name, Option<usize>, Vec<Ty>)>,
    /// What each `for` goes over.
    pub iterables: Vec<(Span, Value)>,
    /// The values whose members are reached by a name that is computed.
    pub reflected: Vec<(Reflection, Value)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reflection {
    Fields,
    Methods,
}

pub struct Outcome {
    pub reads: FxHashMap<Cell, Option<Position>>,
    pub writes: FxHashMap<Cell, Value>,
    /// The cells that it had nothing to add to.
    pub covered: Vec<Position>,
    /// It has added to a cell after reading it.
    pub is_stale: bool,
    /// The cells that are given a value which is not known yet.
    pub fed: Vec<Cell>,
    pub findings: Findings,
}

/// An expression's value, and the cells whose types would be the expression's.
#[derive(Clone, Default)]
struct Seen {
    value: Value,
    origins: SmallVec<[Cell; 1]>,
}

impl Seen {
    fn join(&mut self, other: Self) {
        self.value.join(&other.value);
        self.origins.extend(other.origins);
    }
}

impl From<Value> for Seen {
    fn from(value: Value) -> Self {
        Self { value, origins: SmallVec::new() }
    }
}

/// Where a value can be stored, and the type that the GDScript holds it to.
#[derive(Clone)]
struct Slot<'p> {
    cell: Cell,
    stated: Option<&'p Ty>,
}

#[derive(Clone)]
struct Local<'p> {
    slot: Slot<'p>,
    /// For the variable of a `for`, which takes no annotation: the cells that its type comes from.
    sources: Option<Vec<Cell>>,
}

struct Evaluation<'p, 'a> {
    world: &'p World<'p, 'a>,
    program: &'p Program<'a>,
    solution: &'p Solution,
    facts: &'p Facts,
    unit: Unit<'a>,
    outcome: Outcome,
    locals: FxHashMap<NodeId, Local<'p>>,
    returns: Option<Slot<'p>>,
    flow: Flow,
    /// The latest expression that is a whole statement.
    discarded: NodeId,
    /// The cells that the current statement has read.
    trail: Vec<Cell>,
    /// Every cell reads as if it could hold anything, so what comes out cannot grow any more.
    is_last: bool,
}

pub fn evaluate<'a>(
    world: &World<'_, 'a>,
    solution: &Solution,
    unit: Unit<'a>,
    is_last: bool,
) -> Outcome {
    let (reads, writes, covered, fed, findings, locals, flow, trail) = Default::default();
    let outcome = Outcome { reads, writes, covered, is_stale: false, fed, findings };
    let Some(facts) = &world.facts[unit.file] else { return outcome };
    let mut evaluation = Evaluation {
        world,
        program: world.program,
        solution,
        facts,
        unit,
        outcome,
        locals,
        returns: None,
        flow,
        discarded: NodeId::NONE,
        trail,
        is_last,
    };
    evaluation.member();
    evaluation.outcome
}

impl<'p> Evaluation<'p, '_> {
    fn site(&self, id: NodeId) -> Site {
        Site(self.unit.file, id)
    }

    fn read(&mut self, cell: &Cell) -> Value {
        if self.is_last {
            // The code is not seen with the types that the cell has.
            self.outcome.findings.uses.push((cell.clone(), Use::Suspect));
            return Value::mixed();
        }
        let (position, value) = self.solution.table.find(cell);
        self.outcome.reads.insert(cell.clone(), position);
        let value = value.clone();
        match self.outcome.writes.get(cell) {
            Some(own) => value.with(own),
            None => value,
        }
    }

    fn write(&mut self, cell: Cell, value: &Value) {
        if !matches!(cell, Cell::Local(_)) {
            self.escape(value);
        }
        let (position, present) = self.solution.table.find(&cell);
        if present.covers(value) {
            return self.outcome.covered.extend(position);
        }
        let is_read = self.outcome.reads.contains_key(&cell);
        self.outcome.is_stale |=
            self.outcome.writes.entry(cell).or_default().grow(value) && is_read;
    }

    fn feed(&mut self, cell: Cell, value: &Value) {
        if value.is_blank() && !value.may_be_null() {
            self.outcome.fed.push(cell.clone());
        }
        self.write(cell, value);
    }

    /// The functions in a value go where their calls are not seen.
    fn escape(&mut self, value: &Value) {
        for atom in value.atoms() {
            if let Atom::Function(callee) = atom {
                for position in 0..callee.count {
                    self.write(self.world.parameter(callee.routine, position), &Value::open());
                }
            }
        }
    }

    fn load(&mut self, slot: &Slot) -> Seen {
        if let Some(stated) = slot.stated {
            if !self.world.may_hold_more(stated) {
                return self.world.all_of(stated).into();
            }
            let value = self.read(&slot.cell);
            let is_any = value.is_blank() && !stated.is_container();
            return if is_any { Value::open() } else { value }.held_to(self.program, stated).into();
        }
        let mut value = self.read(&slot.cell);
        if let Some(assumed) = self.solution.assumed.get(&slot.cell) {
            let nulls = value.clone().filtered(Atom::is_null);
            value = value.held_to(self.program, assumed).unproven();
            nulls.atoms().iter().for_each(|null| value.add(null.clone()));
        }
        if self.world.is_proving {
            self.trail.push(slot.cell.clone());
        }
        Seen { value, origins: smallvec![slot.cell.clone()] }
    }

    fn store(&mut self, slot: &Slot, seen: &Seen) {
        if let Some(stated) = slot.stated {
            self.pass_as(seen, stated);
            if matches!(slot.cell, Cell::Local(_)) && !self.world.may_hold_more(stated) {
                return;
            }
        } else if let Some(assumed) = self.solution.assumed.get(&slot.cell) {
            self.note(seen, Use::Into(Ty::union([assumed.clone(), Ty::Null])));
        }
        self.feed(slot.cell.clone(), &seen.value);
    }

    /// The value goes where Godot asks for a type.
    fn pass_as(&mut self, seen: &Seen, wanted: &Ty) {
        if wanted.is_dynamic() {
            return;
        }
        if !seen.origins.is_empty() {
            self.note(seen, Use::Into(wanted.clone()));
        }
        let is_taken = |program: &Program, ty: &Ty| {
            wanted.parts().iter().any(|part| {
                ty == part && !ty.has_element_type()
                    || ty.is_class() && program.inherits(ty, part)
                    || *ty == Ty::INT && *part == Ty::FLOAT
                    || ty.is_text() && part.is_text()
                    || *ty == Ty::Value("Callable") && matches!(part, Ty::Function(_))
            })
        };
        self.suspect_unless(|this| seen.value.types().iter().all(|ty| is_taken(this.program, ty)));
    }

    fn note(&mut self, seen: &Seen, used: Use) {
        let uses = seen.origins.iter().map(|cell| (cell.clone(), used.clone()));
        self.outcome.findings.uses.extend(uses);
    }

    /// Godot checks a statement as far as it knows the types in it, in code that never runs too.
    fn suspect_unless(&mut self, is_harmless: impl FnOnce(&Self) -> bool) {
        if self.world.is_proving && !is_harmless(self) {
            self.outcome
                .findings
                .uses
                .extend(self.trail.drain(..).map(|cell| (cell, Use::Suspect)));
        }
    }

    fn slot(&self, cell: Cell, variable: &Variable) -> Slot<'p> {
        Slot { cell, stated: self.world.stated(self.unit.file, variable) }
    }

    fn declare(&mut self, variable: &Variable, cell: Cell) -> Slot<'p> {
        let slot = self.slot(cell, variable);
        if let Some(value) = &variable.value {
            let seen = self.expression(value);
            // `:=` would take a type that it does not have now.
            self.suspect_unless(|_| !variable.is_inferred || slot.stated.is_some());
            self.store(&slot, &seen);
            // Such a value is never `null`, so there is nothing to learn.
            if !matches!(slot.stated, Some(Ty::Value(_))) {
                self.assigned(&slot.cell, &seen.value);
            }
            let first = self.facts.ty(value);
            let is_settled = slot.stated.is_some() && matches!(slot.cell, Cell::Local(_));
            if !is_settled && (matches!(first, Ty::Value(_) | Ty::Enum(_)) || first.is_container())
            {
                self.outcome.findings.uses.push((slot.cell.clone(), Use::Initial(first.clone())));
            }
        }
        self.locals.insert(variable.id, Local { slot: slot.clone(), sources: None });
        slot
    }

    fn member(&mut self) {
        let Unit { id, node, .. } = self.unit;
        let info = self.program.member(id);
        match &node.kind {
            MemberKind::Constant(constant) => drop(self.declare(constant, Cell::Field(id))),
            MemberKind::Field(field) => self.field(field),
            MemberKind::Function(_) | MemberKind::Signal { .. } => {
                let routine = self.world.routine(id);
                let engine = self
                    .program
                    .engine_base(info.class)
                    .and_then(|base| self.program.engine_member(base, &info.name, true));
                let given = engine
                    .filter(|_| info.name != "_init")
                    .map(|symbol| self.program.symbol_type(symbol));
                let is_remote = node.annotations.iter().any(|annotation| annotation.name == "rpc");
                let connected = self.connected();
                for position in 0..cells::parameters(node).len() {
                    let mut value = self.read(&Cell::Argument(info.name.clone(), position));
                    if let Some(ty) = given
                        .as_ref()
                        .and_then(Ty::signature)
                        .and_then(|given| given.parameters.get(position))
                    {
                        value.join(&Value::of(ty));
                    }
                    for emitted in &connected {
                        value.join(
                            &emitted
                                .as_ref()
                                .map_or_else(Value::open, |all| {
                                    all.get(position).cloned().unwrap_or_default()
                                })
                                .unproven(),
                        );
                    }
                    self.write(
                        self.world.parameter(routine, position),
                        &if is_remote { value.opened() } else { value },
                    );
                }
                if let MemberKind::Function(function) = &node.kind {
                    self.function(function, routine);
                    if let Some(Symbol::Engine(_, method)) = engine.filter(|_| info.name != "_init")
                    {
                        let result = Seen {
                            value: Value::default(),
                            origins: smallvec![self.world.result(routine)],
                        };
                        self.note(&result, Use::Into(self.program.engine_type(method.result)));
                    }
                }
            }
            _ => {}
        }
    }

    /// What each signal gives that a scene connects to the method, if that is known.
    fn connected(&mut self) -> Vec<Option<Vec<Value>>> {
        let mut connected = Vec::new();
        for connection in self.world.nodes.connected_to(self.unit.id) {
            let signal = connection.as_ref().map_or_else(Value::open, |(source, name)| {
                self.get_member(&Value::of(source), name).value
            });
            connected.extend(signal.is_open.then_some(None));
            signal.present().for_each(|signal| connected.push(self.emitted(signal)));
        }
        connected
    }

    fn field(&mut self, field: &Field) {
        let slot = self.declare(&field.variable, Cell::Field(self.unit.id));
        let has_getter = field.accessors.items.iter().any(|accessor| !accessor.is_setter);
        if field.variable.value.is_none() && !has_getter {
            self.write(slot.cell.clone(), &Value::atom(Atom::Unset));
        }
        let assigned = self.read(&Cell::Assigned(field.variable.name.clone()));
        let is_exported = self
            .unit
            .node
            .annotations
            .iter()
            .any(|annotation| annotation.name.starts_with("export"));
        self.write(slot.cell.clone(), &if is_exported { assigned.opened() } else { assigned });
        for accessor in &field.accessors.items {
            let AccessorBody::Inline(function) = &accessor.body else { continue };
            self.flow = Flow::default();
            for parameter in &function.parameters.items {
                self.locals
                    .insert(parameter.variable.id, Local { slot: slot.clone(), sources: None });
            }
            self.body(function, (!accessor.is_setter).then(|| slot.clone()));
        }
    }

    fn function(&mut self, function: &Function, routine: Routine) {
        for (position, Parameter { variable, is_rest, .. }) in
            function.parameters.items.iter().enumerate()
        {
            let slot = self.declare(variable, self.world.parameter(routine, position));
            self.forget(&slot.cell);
            self.keep_to_accessor(&slot);
            if *is_rest {
                self.write(slot.cell, &Value::open());
            }
        }
        let stated = self.world.stated_result(self.unit.file, function);
        let returns = Slot { cell: self.world.result(routine), stated };
        self.keep_to_accessor(&returns);
        self.body(function, Some(returns));
    }

    /// An accessor's own annotation need not agree with what its field holds.
    fn keep_to_accessor(&mut self, slot: &Slot) {
        if slot.stated.is_some() && matches!(slot.cell, Cell::Field(_)) {
            self.outcome.findings.uses.push((slot.cell.clone(), Use::Refused));
        }
    }

    fn body(&mut self, function: &Function, returns: Option<Slot<'p>>) {
        let outer = std::mem::replace(&mut self.returns, returns);
        if let Some(body) = &function.body {
            self.block(body);
            if !body.always_jumps() {
                self.return_nothing();
            }
        }
        self.returns = outer;
    }

    /// `tsc` lets only a function without a type end in this way.
    fn return_nothing(&mut self) {
        if let Some(Slot { cell, stated: None }) = self.returns.clone() {
            self.write(cell.clone(), &Value::of(&Ty::Null));
            self.outcome.findings.uses.push((cell, Use::Refused));
        }
    }
}
