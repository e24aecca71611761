//! The types that a migration gives to `tsc` alone.

use gdts_core_ir::*;
use gdts_sema::{Facts, FileId, Language, MemberId, Program, Symbol, Ty};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::{Cell, Unit, World};
use crate::choice::{self, Chooser};
use crate::declarations::{self, Declaration};
use crate::evaluation::Findings;
use crate::solution::Solution;
use crate::uses::Use;
use crate::value::Value;
use crate::{assumptions, mentions};

/// What is assumed of one declaration tells more about those that it feeds, so the program is solved again.
const SOLUTIONS: usize = 2;

/// What the whole program shows about one script, by places in its text, which the raised tree keeps.
#[derive(Clone, Debug, Default)]
pub struct Types {
    /// This and `results` go by where the name starts.
    pub variables: FxHashMap<u32, Found>,
    pub results: FxHashMap<u32, Found>,
    /// For the array that a `for` goes over.
    pub iterables: FxHashMap<(u32, u32), Ty>,
    /// For a member access, the class that its object has.
    pub objects: FxHashMap<(u32, u32), Ty>,
}

#[derive(Clone, Debug)]
pub struct Found {
    /// `Variant` where the type that `tsc` would work out is wrong or too narrow.
    pub ty: Ty,
    /// `tsc` may be left to work the type out: for a variable, from its first value.
    pub is_evident: bool,
}

/// The types for each of the scripts in `moving`, which is sorted. `facts` has those of every GDScript file.
pub fn types(
    program: &Program,
    facts: &[Option<Facts>],
    moving: &[FileId],
) -> FxHashMap<FileId, Types> {
    let world = World::new(program, facts, false);
    let pinned = mentions::pinned(program, moving);
    let solution = solve(&world, &pinned);
    let writer = Writer {
        world: &world,
        chooser: Chooser { program, solution: &solution },
        pinned: &pinned,
        shared: world.methods_reaching_beyond(moving),
        moving,
    };
    let units = world
        .units
        .par_iter()
        .zip(&solution.findings)
        .filter(|(unit, _)| writer.is_moving(unit.id));
    let found: Vec<_> =
        units.map(|(unit, findings)| (*unit, writer.unit(*unit, findings))).collect();

    let is_unannotated = |(unit, types): &&(Unit, Types)| match program.member(unit.id).variable() {
        Some(variable) => variable.declared.is_none() && variable.value.is_some(),
        None => types.results.values().any(|result| result.is_evident),
    };
    let staying = world
        .units
        .iter()
        .filter(|unit| !writer.is_moving(unit.id) && program.member(unit.id).variable().is_some());
    let unannotated: Vec<_> = found
        .iter()
        .filter(is_unannotated)
        .map(|(unit, _)| unit)
        .chain(staying)
        .map(|unit| unit.id)
        .collect();
    let acyclic = mentions::acyclic(program, &unannotated);
    let mut files = FxHashMap::<_, Types>::default();
    for (unit, mut types) in found {
        types
            .results
            .values_mut()
            .for_each(|result| result.is_evident &= acyclic.contains(&unit.id));
        let file = files.entry(unit.file).or_default();
        file.variables.extend(types.variables);
        file.results.extend(types.results);
        file.objects.extend(types.objects);
        file.iterables.extend(types.iterables);
    }
    files
}

fn solve(world: &World, pinned: &FxHashSet<Name>) -> Solution {
    let is_pinned = |unit: &&Unit| pinned.contains(&world.program.member(unit.id).name);
    // An addon's users may pass its public functions more than the callers that are seen do.
    let is_public = |unit: &&Unit| {
        let info = world.program.member(unit.id);
        world.is_in_addon(unit.id) && info.function().is_some() && !info.name.starts_with('_')
    };
    let seeds: Vec<_> = world
        .units
        .iter()
        .filter(|unit| is_pinned(unit) || is_public(unit))
        .flat_map(|unit| world.inputs(unit.id))
        .map(|cell| (cell, Value::open()))
        .collect();
    let mut solution = Solution::of(world, seeds);
    for _ in 1..SOLUTIONS {
        let chooser = Chooser { program: world.program, solution: &solution };
        let cells: Vec<_> =
            solution.used_cells().filter(|cell| !solution.assumed.contains_key(cell)).collect();
        let assume = |cell: &Cell| Some((cell.clone(), assumptions::assume(chooser, cell)?));
        let found: Vec<_> = cells.into_par_iter().filter_map(assume).collect();
        if found.is_empty() {
            break;
        }
        solution.assume(world, found);
    }
    solution
}

struct Writer<'p, 'a> {
    world: &'p World<'p, 'a>,
    chooser: Chooser<'p, 'a>,
    pinned: &'p FxHashSet<Name>,
    /// The methods that share their signature with one that is not moving.
    shared: FxHashSet<MemberId>,
    moving: &'p [FileId],
}

impl Writer<'_, '_> {
    fn is_moving(&self, member: MemberId) -> bool {
        self.moving.binary_search(&self.world.file_of(member)).is_ok()
    }

    /// Whether other files take a member's type as it is now.
    fn is_pinned(&self, member: MemberId) -> bool {
        let (program, info) = (self.world.program, self.world.program.member(member));
        self.pinned.contains(&info.name)
            || self.shared.contains(&member)
            || info.field().is_some()
                && program.overrides(info.class, &info.name).iter().any(|own| {
                    program.file_of(program.member(*own).class).language == Language::TypeScript
                })
    }

    fn ty(&self, cell: &Cell) -> Option<Ty> {
        let Cell::Field(field) = cell else { return self.chooser.cell(cell) };
        let info = self.world.program.member(*field);
        let mut accessors =
            info.field()?.accessors.items.iter().filter_map(|accessor| match &accessor.body {
                AccessorBody::Named(name) => {
                    self.world.program.class_member(info.class, name, true)
                }
                AccessorBody::Inline(_) => None,
            });
        if self.is_pinned(*field)
            || accessors
                .any(|method| !matches!(method, Symbol::Member(method) if self.is_moving(method)))
        {
            return None;
        }
        match self.world.stated(self.world.file_of(*field), info.variable()?) {
            Some(stated) => Some(stated.clone()).filter(|stated| {
                !stated.is_container()
                    && self.chooser.allow(self.chooser.solution.uses(cell), stated.parts())
            }),
            None => self.chooser.cell(cell),
        }
    }

    fn unit(&self, unit: Unit, findings: &Findings) -> Types {
        let (program, mut types) = (self.world.program, Types::default());
        let is_pinned = self.is_pinned(unit.id);
        let info = program.member(unit.id);
        // The engine's signature holds for an override of its method.
        let engine = program
            .engine_base(info.class)
            .and_then(|base| program.engine_member(base, &info.name, true))
            .filter(|_| info.name != "_init");
        declarations::each_open(self.world, unit, |declaration, cell| match declaration {
            Declaration::Parameter(_) | Declaration::Result(_) if is_pinned || engine.is_some() => {
            }
            Declaration::Result(function) => {
                let is_alone =
                    self.world.family(unit.id).len() == 1 && matches!(cell, Cell::Result(_));
                let found = self
                    .ty(&cell)
                    .filter(|_| function.body.as_ref().is_none_or(Block::returns_value));
                types.results.extend(found.map(|ty| {
                    (
                        function.span.start,
                        Found { is_evident: is_alone && is_plain_result(&ty), ty },
                    )
                }));
            }
            Declaration::Field(variable)
            | Declaration::Parameter(variable)
            | Declaration::Local(variable) => types.variables.extend(
                self.variable(unit, variable, &cell).map(|found| (variable.span.start, found)),
            ),
        });
        for (access, name, arguments, classes) in &findings.objects {
            types.objects.extend(
                choice::downcast(program, classes, name, *arguments)
                    .map(|class| ((access.start, access.end), class)),
            );
        }
        for (place, whole) in &findings.iterables {
            let found = self
                .chooser
                .value(whole, &[], 0)
                .filter(|ty| matches!(ty, Ty::Array(element) if !element.is_dynamic()));
            types.iterables.extend(found.map(|ty| ((place.start, place.end), ty)));
        }
        types
    }

    fn variable(&self, unit: Unit, variable: &Variable, cell: &Cell) -> Option<Found> {
        let (program, solution) = (self.world.program, self.chooser.solution);
        let (value, uses, ty) = (solution.value(cell), solution.uses(cell), self.ty(cell));
        let needed = |ty: Ty| Found { ty, is_evident: false };
        let Some(given) =
            variable.value.as_ref().filter(|given| !matches!(given.kind, ExpressionKind::Null))
        else {
            return ty.map(needed);
        };
        let first = self.first_type(unit, given);
        if first.is_dynamic() {
            // Types from elsewhere may now give the first value one that does not hold for the variable.
            let may_mislead = uses.contains(&Use::Reassigned)
                || !value.types().is_empty() && (!value.is_open || matches!(cell, Cell::Field(_)));
            return ty.or(may_mislead.then_some(Ty::Variant)).map(needed);
        }
        let is_frozen = matches!(cell, Cell::Field(field) if self.is_pinned(*field));
        let is_covered = value.types().iter().all(|own| {
            program.fits(own, &first)
                || first.is_container() && own.built_in_name() == first.built_in_name()
        }) && (first.is_nullable()
            || !value.atoms().contains(&crate::value::Atom::Plain(Ty::Null)));
        let present = first.without_null();
        match ty {
            _ if is_frozen => None,
            Some(ty) => {
                let says_more = ty.without_null().is_class()
                    && ty.without_null() != present
                    && program.inherits(&ty.without_null(), &present)
                    && !self.chooser.allow(uses, present.parts())
                    || ty.without_null().has_element_type()
                        && ty.without_null() != present
                        && !self.spells_out(unit, given, &ty);
                Some(Found { is_evident: is_covered && !says_more, ty })
            }
            None if !is_covered => Some(needed(Ty::Variant)),
            // One `any` reads better than several casts.
            None if present.is_class()
                && self.chooser.refusals(uses, &present, &value.types()) > 1 =>
            {
                Some(needed(Ty::Variant))
            }
            None => None,
        }
    }

    /// Whether `tsc` gives an array literal this type by itself.
    fn spells_out(&self, unit: Unit, value: &Expression, ty: &Ty) -> bool {
        let (ExpressionKind::Array(items), Ty::Array(element), Some(facts)) =
            (&value.kind, ty, &self.world.facts[unit.file])
        else {
            return false;
        };
        matches!(**element, Ty::Value(_))
            && !items.items.is_empty()
            && items.items.iter().all(|item| facts.ty(item) == &**element)
    }

    /// What `tsc` has for a first value with no help from inference.
    fn first_type(&self, unit: Unit, value: &Expression) -> Ty {
        let program = self.world.program;
        let known = match &value.kind {
            ExpressionKind::GetNode(path) => program.node_type(program.member(unit.id).class, path),
            _ => None,
        };
        let facts =
            self.world.facts[unit.file].as_ref().filter(|facts| !misleads_tsc(facts, value));
        known.or_else(|| Some(facts?.ty(value).clone())).unwrap_or_default()
    }
}

/// Whether the typings give a value a type that will not do for a variable. A singleton's is its class's too, and
/// they leave open what `reduce` gives, and `new` on a class that has no name.
pub fn misleads_tsc(facts: &Facts, mut value: &Expression) -> bool {
    if matches!((facts.symbol(value), facts.ty(value)), (Symbol::EngineClass(_), Ty::Engine(_))) {
        return true;
    }
    loop {
        value = match &value.kind {
            ExpressionKind::Member { object, name, .. }
                if name == "reduce" || name == "new" && object.as_path().is_none() =>
            {
                return true;
            }
            ExpressionKind::Member { object: inner, .. }
            | ExpressionKind::Index { object: inner, .. }
            | ExpressionKind::Call { callee: inner, .. }
            | ExpressionKind::Assertion { value: inner, target: None }
            | ExpressionKind::Await(inner) => inner,
            _ => return false,
        };
    }
}

/// Lowering trusts the other types less where no annotation states them.
fn is_plain_result(ty: &Ty) -> bool {
    ty.without_null().parts().len() == 1
        && ty
            .parts()
            .iter()
            .all(|part| !part.is_container() && (!part.is_numeric() || *part == Ty::INT))
}
