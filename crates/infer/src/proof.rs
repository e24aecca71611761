//! The annotations that can go into the GDScript, because no run can tell that they are there.
//!
//! Each needs all of a declaration's values to be seen and to be of one type, and all of its uses to be ones
//! that Godot compiles to the same effect once it knows that type.

use gdts_core_ir::*;
use gdts_godot_api::ApiType;
use gdts_sema::{Facts, FileId, Language, MemberId, Place, Program, Role, Symbol, Ty};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::{Cell, Unit, World};
use crate::declarations::{self, Declaration};
use crate::evaluation::Reflection;
use crate::mentions;
use crate::solution::Solution;
use crate::uses::Use;
use crate::value::Value;

/// Code that names one of these may reach any script's members, or run code that is in no file.
const REFLECTION: &[&str] = &[
    "get_script_method_list",
    "get_script_property_list",
    "source_code",
    "set_source_code",
    "dict_to_inst",
    "Expression",
];

/// The warnings that an annotation of ours cannot bring about, and so may be errors.
const HARMLESS_WARNINGS: &[&str] = &[
    "untyped_",
    "inferred_",
    "unused_",
    "shadowed_",
    "unsafe_method",
    "unsafe_property",
    "native_method_override",
    "onready_",
    "get_node_default",
    "inference_on_variant",
];

const MOST_ROUNDS: usize = 3;

/// What can reach a script's members from outside the program.
pub struct Outside<'t> {
    /// The texts of scenes and resources.
    pub texts: Vec<&'t str>,
    /// There is code or a scene that cannot be read.
    pub is_unknown: bool,
}

/// The trees of those among the sorted `scripts` that gain annotations, numbered anew.
pub fn annotated(
    program: &Program,
    scripts: &[FileId],
    outside: &Outside,
) -> Vec<(FileId, Module)> {
    let is_fatal = |(warning, level): (&String, &u8)| {
        *level > 1 && !HARMLESS_WARNINGS.iter().any(|harmless| warning.starts_with(harmless))
    };
    if program.settings.warning_levels.iter().any(is_fatal) {
        return Vec::new();
    }
    let analyze = |file| {
        (program.file(file).language == Language::GdScript)
            .then(|| program.analyze_as_godot(file, program.file(file).module))
    };
    let facts: Vec<Option<Facts>> =
        (0..program.file_count()).into_par_iter().map(analyze).collect();
    let world = World::new(program, &facts, true);
    let prover = Prover::new(&world, scripts, outside);
    let mut files = FxHashMap::<_, Additions>::default();
    for unit in world.units.iter().filter(|unit| scripts.binary_search(&unit.file).is_ok()) {
        declarations::each_open(&world, *unit, |declaration, cell| match declaration {
            Declaration::Result(function) => {
                if let Some(kind) = prover.result(*unit, &cell) {
                    files.entry(unit.file).or_default().results.insert(function.span.start, kind);
                }
            }
            Declaration::Field(variable)
            | Declaration::Parameter(variable)
            | Declaration::Local(variable) => {
                if let Some(kind) = prover.variable(*unit, variable, &cell) {
                    files.entry(unit.file).or_default().variables.insert(variable.id, kind);
                }
            }
        });
    }
    scripts
        .iter()
        .filter_map(|file| Some((*file, files.remove(file)?.made_in(program.file(*file).module))))
        .collect()
}

#[derive(Default)]
struct Additions {
    variables: FxHashMap<NodeId, TypeKind>,
    results: FxHashMap<u32, TypeKind>,
}

impl Additions {
    fn made_in(mut self, original: &Module) -> Module {
        let mut module = original.clone();
        walk::variables(&mut module, |variable| {
            variable.declared = variable
                .declared
                .take()
                .or(self.variables.remove(&variable.id).map(|kind| Type::new(kind, variable.span)));
        });
        walk::members(&mut module, |member| {
            if let MemberKind::Function(function) = &mut member.kind {
                function.returns = function.returns.take().or(self
                    .results
                    .remove(&function.span.start)
                    .map(|kind| Type::new(kind, function.span)));
            }
        });
        module.number_nodes();
        module
    }
}

struct Prover<'p, 'a> {
    world: &'p World<'p, 'a>,
    solution: Solution,
    /// The members that code which is not seen may call, assign or override.
    exposed: FxHashSet<MemberId>,
    /// The names of the functions whose results some call takes.
    taken: FxHashSet<Name>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

impl<'p, 'a> Prover<'p, 'a> {
    fn new(world: &'p World<'p, 'a>, scripts: &[FileId], outside: &Outside) -> Self {
        let program = world.program;
        let mut named = mentions::pinned(program, scripts);
        // TypeScript is not followed, so it may compute any name.
        let computes = [
            "call",
            "callv",
            "call_deferred",
            "set",
            "set_deferred",
            "Callable",
            "get_method_list",
            "get_property_list",
        ]
        .iter()
        .any(|name| named.contains(*name));
        named.extend(outside.texts.iter().flat_map(|text| words(text)).map(Name::from));
        let (mut taken, mut reflects) = (FxHashSet::default(), outside.is_unknown || computes);
        for file in (0..program.file_count()).map(|file| program.file(file)) {
            mentions::each_name(file.module, |name| reflects |= REFLECTION.contains(&name));
            each::expressions(file.module, |part| match &part.kind {
                ExpressionKind::Text { value, .. } if !value.contains(char::is_whitespace) => {
                    named.extend(words(value).map(Name::from))
                }
                _ => {}
            });
            taken_results(file.module, &mut taken);
        }

        let shared = world.methods_reaching_beyond(scripts);
        let is_exposed = |unit: &&Unit| {
            let info = program.member(unit.id);
            let is_public = world.is_in_addon(unit.id);
            info.role != Role::Constant
                && (reflects
                    || is_public
                    || shared.contains(&unit.id)
                    || named.contains(&info.name)
                    || !is_set_before_use(world, **unit))
        };
        let mut exposed: FxHashSet<_> =
            world.units.iter().filter(is_exposed).map(|unit| unit.id).collect();
        // What is exposed leaves more objects unknown, through which more may be reached. That ends with all of them.
        let mut rounds = 0;
        loop {
            let cells = exposed.iter().flat_map(|member| {
                world.inputs(*member).chain([world.result(world.routine(*member))])
            });
            let solution = Solution::of(world, cells.map(|cell| (cell, Value::open())).collect());
            let count = exposed.len();
            exposed.extend(reached(world, &solution));
            if exposed.len() == count {
                return Self { world, solution, exposed, taken };
            }
            rounds += 1;
            if rounds == MOST_ROUNDS {
                exposed.extend(world.units.iter().map(|unit| unit.id));
            }
        }
    }

    /// The one type of all of a cell's values.
    fn certain(&self, cell: &Cell) -> Option<Ty> {
        let value = self.solution.value(cell);
        let is_doubted =
            self.solution.uses(cell).iter().any(|used| matches!(used, Use::Suspect | Use::Refused));
        let mut types: Vec<_> = value
            .types()
            .iter()
            .map(|ty| {
                if ty.is_container() {
                    ty.built_in_name().map_or(Ty::Variant, Ty::Value)
                } else {
                    ty.clone()
                }
            })
            .collect();
        types.dedup();
        let [ty] = <[_; 1]>::try_from(types).ok().filter(|_| !value.is_unproven && !is_doubted)?;
        (ty.is_class() || matches!(ty, Ty::Value(_)) && !value.may_be_null()).then_some(ty)
    }

    /// Godot refuses to put an object that has been freed in a typed place. One that is counted never is.
    fn outlives(&self, ty: &Ty) -> bool {
        let program = self.world.program;
        !ty.is_class() || program.inherits(ty, &program.engine_type(ApiType::Named("RefCounted")))
    }

    /// The engine's method of a member's name.
    fn above(&self, member: MemberId) -> Option<&'static gdts_godot_api::Member> {
        let (program, info) = (self.world.program, self.world.program.member(member));
        match program
            .engine_member(program.engine_base(info.class)?, &info.name, true)
            .filter(|_| info.name != "_init")?
        {
            Symbol::Engine(_, method) => Some(method),
            _ => None,
        }
    }

    fn variable(&self, unit: Unit, variable: &Variable, cell: &Cell) -> Option<TypeKind> {
        let ty = self.certain(cell)?;
        let is_new = |value: &Expression| matches!(&value.kind, ExpressionKind::Call { callee, .. } if matches!(&callee.kind, ExpressionKind::Member { name, .. } if name == "new"));
        let is_allowed = match cell {
            Cell::Local(_) => {
                self.outlives(&ty)
                    || variable.value.as_ref().is_some_and(is_new)
                        && !self.solution.uses(cell).contains(&Use::Reassigned)
            }
            Cell::Parameter(_, position) => {
                let agrees = |above: &gdts_godot_api::Member| {
                    above.is_virtual()
                        && above
                            .parameters()
                            .nth(*position)
                            .is_some_and(|own| self.world.program.engine_type(own.declared) == ty)
                };
                self.outlives(&ty)
                    && self.world.program.member(unit.id).role != Role::Signal
                    && self.above(unit.id).is_none_or(agrees)
            }
            _ => self.outlives(&ty),
        };
        is_allowed.then(|| self.spelled(unit, &ty))?
    }

    fn result(&self, unit: Unit, cell: &Cell) -> Option<TypeKind> {
        let (program, family) = (self.world.program, self.world.family(unit.id));
        if family.iter().any(|method| self.exposed.contains(method)) {
            return None;
        }
        let gives_nothing = |method: &MemberId| {
            program
                .member(*method)
                .function()
                .and_then(|own| own.body.as_ref())
                .is_some_and(|body| !body.returns_value())
        };
        let is_void = family.iter().all(gives_nothing)
            && !self.taken.contains(&program.member(unit.id).name)
            && matches!(cell, Cell::Result(_));
        let ty =
            if is_void { Ty::Void } else { self.certain(cell).filter(|ty| self.outlives(ty))? };
        self.above(unit.id)
            .is_none_or(|above| above.is_virtual() && program.engine_type(above.result) == ty)
            .then(|| self.spelled(unit, &ty))?
    }

    /// `None` where a name in scope hides the type's, in any of a family of overrides.
    fn spelled(&self, unit: Unit, ty: &Ty) -> Option<TypeKind> {
        let program = self.world.program;
        let name = match ty {
            Ty::Void => return Some(TypeKind::Void),
            Ty::Value(name) => name,
            Ty::Engine(class) => class.name,
            Ty::Script(class) => program.class(*class).name.as_deref()?,
            _ => return None,
        };
        let is_seen_from = |member: &MemberId| {
            let symbol = program.lookup_type(
                Language::GdScript,
                Place::of(program.member(*member).class),
                name,
            );
            let is_hidden = self.world.facts[self.world.file_of(*member)]
                .as_ref()
                .is_none_or(|facts| facts.has_local_named(name));
            !is_hidden
                && (!matches!(ty, Ty::Script(_))
                    || program.symbol_as_class(symbol) == ty.clone().meta())
        };
        self.world
            .family(unit.id)
            .iter()
            .chain([&unit.id])
            .all(is_seen_from)
            .then(|| Type::named(name, Span::default()).kind)
    }
}

/// The members that a computed name may lead to.
fn reached(world: &World, solution: &Solution) -> Vec<MemberId> {
    let (program, mut everywhere, mut classes) = (world.program, FxHashSet::default(), Vec::new());
    for (reflection, owner) in solution.findings.iter().flat_map(|findings| &findings.reflected) {
        everywhere.extend(owner.is_open.then_some(*reflection));
        for ty in owner
            .types()
            .into_iter()
            .map(|ty| if let Ty::Meta(class) = ty { (*class).clone() } else { ty })
        {
            if ty.is_class() && !classes.contains(&(*reflection, ty.clone())) {
                classes.push((*reflection, ty));
            }
        }
    }
    let is_reached = |unit: &&Unit| {
        let info = program.member(unit.id);
        let (own, kind) = (
            Ty::Script(info.class),
            if info.field().is_some() { Reflection::Fields } else { Reflection::Methods },
        );
        let is_related = |(reflection, class): &(Reflection, Ty)| {
            *reflection == kind && (program.inherits(&own, class) || program.inherits(class, &own))
        };
        info.role != Role::Constant
            && (everywhere.contains(&kind) || classes.iter().any(is_related))
    };
    world.units.iter().filter(is_reached).map(|unit| unit.id).collect()
}

/// Until its initializer has run, a field is `null` without a type, and zero with one.
fn is_set_before_use(world: &World, unit: Unit) -> bool {
    let (program, info) = (world.program, world.program.member(unit.id));
    let Some(field) = info.field() else { return true };
    let is_late =
        |member: &Member| member.annotations.iter().any(|annotation| annotation.name == "onready");
    let may_read = |member: &MemberId| {
        let own = program.member(*member);
        let is_above = own.class != info.class
            || own.node.is_some_and(|node| node.span.start <= unit.node.span.start);
        let Some(facts) = &world.facts[world.file_of(*member)] else { return true };
        let reaches_self = |part: &Expression| {
            part.is_this() || part.as_name().is_some() && program.needs_instance(facts.symbol(part))
        };
        is_above
            && !own.node.is_some_and(is_late)
            && own
                .field()
                .and_then(|own| own.variable.value.as_ref())
                .is_some_and(|value| each::any(value, reaches_self))
    };
    let mut members =
        program.lineage(info.class).flat_map(|class| program.class(class).members.values());
    !field.is_static
        && field.accessors.items.is_empty()
        && !is_late(unit.node)
        && !members.any(may_read)
}

fn taken_results(module: &Module, taken: &mut FxHashSet<Name>) {
    let mut dropped = FxHashSet::default();
    each::statements(module, |statement| {
        if let StatementKind::Expression(effect) = &statement.kind {
            dropped.insert(if let ExpressionKind::Await(call) = &effect.kind {
                call.id
            } else {
                effect.id
            });
        }
    });
    each::members(module, |member| {
        each::expressions(member, |part| match &part.kind {
            _ if dropped.contains(&part.id) => {}
            ExpressionKind::Call { callee, .. } => {
                if let ExpressionKind::Name(name) | ExpressionKind::Member { name, .. } =
                    &callee.kind
                {
                    taken.insert(name.clone());
                }
            }
            ExpressionKind::Super { method, .. } => {
                taken.extend(method.as_ref().or(member.name()).cloned())
            }
            _ => {}
        })
    });
}
