//! The type to write for a value: one that covers it, and that every use of it can do with.

use gdts_godot_api::ApiType;
use gdts_sema::{Program, Ty};

use crate::cells::Cell;
use crate::solution::Solution;
use crate::uses::{self, Use};
use crate::value::{Atom, Value};

/// Longer unions and deeper containers say less to a reader than `any` does.
const MOST_KINDS: usize = 2;
const MOST_CLASSES: usize = 3;
const DEEPEST: usize = 3;
/// So many subclasses with a member are sure to be of too many kinds.
const MOST_CANDIDATES: usize = 50;

#[derive(Clone, Copy)]
pub struct Chooser<'p, 'a> {
    pub program: &'p Program<'a>,
    pub solution: &'p Solution,
}

/// The types as annotations can name them, with all numbers as one, and all texts. `None` if one has no name.
pub fn kinds(program: &Program, types: &[Ty]) -> Option<Vec<Ty>> {
    let mut kinds: Vec<Ty> = Vec::new();
    for ty in types {
        let kind = match ty.erased() {
            Ty::Scene(_) => program.engine_type(ApiType::Named("PackedScene")),
            Ty::Script(class) => program.engine_base(class).map(|_| Ty::Script(class))?,
            // To `tsc`, a singleton is its class too, and no other value of that class will do for it.
            Ty::Engine(class) if program.api.is_singleton(class) => return None,
            Ty::Array(_) => Ty::array(Ty::Variant),
            Ty::Dictionary(_) => Ty::dictionary(),
            plain @ (Ty::Engine(_) | Ty::Value(_) | Ty::Enum(_) | Ty::Number) => plain,
            Ty::Function(_) => Ty::Value("Callable"),
            Ty::Signal(_) => Ty::Value("Signal"),
            _ => return None,
        };
        let is_akin = |known: &&mut Ty| {
            **known == kind
                || known.is_numeric() && kind.is_numeric()
                || known.is_text() && kind.is_text()
        };
        match kinds.iter_mut().find(is_akin) {
            None => kinds.push(kind),
            Some(known) if *known == kind => {}
            Some(known) if known.is_text() => *known = Ty::STRING,
            Some(known) => {
                *known = if known.is_integer() && kind.is_integer() { Ty::INT } else { Ty::Number }
            }
        }
    }
    Some(kinds)
}

pub fn ancestor<'t>(program: &Program, classes: impl IntoIterator<Item = &'t Ty>) -> Option<Ty> {
    let mut classes = classes.into_iter().map(Ty::erased);
    let first = classes.next()?;
    classes.try_fold(first, |one, other| program.common_ancestor(&one, &other))
}

/// Those that extend none of the others.
fn topmost(program: &Program, classes: &[Ty]) -> Vec<Ty> {
    let mut topmost = Vec::new();
    for class in classes {
        if !topmost.contains(class)
            && !classes.iter().any(|other| other != class && program.inherits(class, other))
        {
            topmost.push(class.clone());
        }
    }
    topmost
}

/// The class, or the few, that an object of one of these must be of to have the member.
pub fn downcast(
    program: &Program,
    classes: &[Ty],
    name: &str,
    arguments: Option<usize>,
) -> Option<Ty> {
    let has = |class: &Ty| uses::has_member(program, class, name, arguments);
    let own = |class: &Ty| match class {
        Ty::Applied(_, hidden) if !has(&class.erased()) => {
            hidden.first().cloned().unwrap_or_default()
        }
        _ => class.erased(),
    };
    let mut having: Vec<_> = classes.iter().map(own).filter(has).collect();
    if having.is_empty() {
        having = classes
            .iter()
            .flat_map(|class| program.each_subclass_with(class.erased(), name))
            .filter(has)
            .take(MOST_CANDIDATES)
            .collect();
        // Where scripts have the name too, the engine's rarer classes are seldom meant, and not ruled out.
        having = Some(having).filter(|having| topmost(program, having).len() <= MOST_KINDS)?;
    }
    let parts = ancestor(program, &having)
        .filter(has)
        .map_or_else(|| topmost(program, &having), |shared| vec![shared]);
    let is_taken = (1..=MOST_CLASSES).contains(&parts.len())
        && Use::Member(name.into(), arguments).allows(program, &parts);
    is_taken.then(|| Ty::union(parts))
}

impl Chooser<'_, '_> {
    pub fn cell(self, cell: &Cell) -> Option<Ty> {
        let (value, uses) = (self.solution.value(cell), self.solution.uses(cell));
        let Some(assumed) = self.solution.assumed.get(cell) else {
            return self.value(value, uses, 0);
        };
        let agrees =
            |kind: &Ty| self.program.fits(kind, assumed) || self.program.inherits(assumed, kind);
        let is_agreed = !value.is_mixed && kinds(self.program, &value.types())?.iter().all(agrees);
        let is_wider = value.types().contains(&Ty::FLOAT) && assumed.is_integer();
        let parts = vec![if is_wider { Ty::Number } else { assumed.clone() }];
        (is_agreed && self.allow(uses, &parts)).then(|| self.with_null(parts, value, uses))?
    }

    pub fn allow(self, uses: &[Use], parts: &[Ty]) -> bool {
        uses.iter().all(|used| used.allows(self.program, parts))
    }

    /// The uses that would need `as any` on an object that is declared `class`, and is one of `classes`.
    pub fn refusals(self, uses: &[Use], class: &Ty, classes: &[Ty]) -> usize {
        let is_cast = |used: &&Use| matches!(used, Use::Member(name, arguments) if downcast(self.program, classes, name, *arguments).is_some());
        uses.iter()
            .filter(|used| {
                !used.allows(self.program, std::slice::from_ref(class)) && !is_cast(used)
            })
            .count()
    }

    pub fn value(self, value: &Value, uses: &[Use], depth: usize) -> Option<Ty> {
        let types = value.types();
        let kinds =
            kinds(self.program, &types).filter(|kinds| !value.is_open && !kinds.is_empty())?;
        let parts = if kinds.iter().all(Ty::is_class) {
            self.classes(value, &kinds, uses)?
        } else {
            let (classes, mut parts): (Vec<_>, Vec<_>) = kinds.into_iter().partition(Ty::is_class);
            parts.extend(ancestor(self.program, &classes));
            let is_plain = |part: &Ty| part.is_numeric() || part.is_text() || *part == Ty::BOOL;
            let is_small =
                parts.len() == 1 || parts.len() <= MOST_KINDS && parts.iter().all(is_plain);
            // Code that asks for a value's kind expects others than those that were seen.
            let is_small = is_small && !uses.contains(&Use::TypeTest);
            Some(parts).filter(|parts| is_small && self.allow(uses, parts))?
        };
        self.with_null(
            parts.into_iter().map(|part| self.filled(part, value, depth)).collect(),
            value,
            uses,
        )
    }

    fn classes(self, value: &Value, classes: &[Ty], uses: &[Use]) -> Option<Vec<Ty>> {
        let program = self.program;
        let bounds = value
            .atoms()
            .iter()
            .filter_map(|atom| if let Atom::Bound(bound) = atom { Some(bound) } else { None });
        // What `tsc` has for the sources needs no cast, so it comes first.
        let (wide, exact) =
            (ancestor(program, bounds.chain(classes))?, ancestor(program, classes)?);
        let is_downcast =
            |used: &Use| matches!(used, Use::Into(slot) if !program.fits(&wide, slot));
        let first = (!uses.iter().any(is_downcast)).then(|| vec![wide.clone()]);
        let several = Some(topmost(program, classes))
            .filter(|several| several.len() <= MOST_CLASSES && wide == exact);
        // Classes that have nothing else in common are not one kind of thing.
        if matches!(&exact, Ty::Engine(class) if matches!(class.name, "Object" | "RefCounted"))
            && !classes.contains(&exact)
        {
            return several.filter(|parts| parts.len() <= MOST_KINDS && self.allow(uses, parts));
        }
        let mut candidates = first.into_iter().chain([vec![exact.clone()]]).chain(several);
        candidates.find(|parts| self.allow(uses, parts)).or_else(|| {
            (self.refusals(uses, &exact, &value.types()) == 0).then(|| vec![exact.clone()])
        })
    }

    fn with_null(self, mut parts: Vec<Ty>, value: &Value, uses: &[Use]) -> Option<Ty> {
        let is_tested = uses.contains(&Use::NullTest)
            || uses.contains(&Use::Condition) && parts.iter().all(Ty::is_class);
        // An object may be `null` whatever its type says, so a test for that speaks for itself.
        let is_expected =
            is_tested && (value.may_be_null() || value.is_open || parts.iter().all(Ty::is_class));
        if is_expected || value.atoms().contains(&Atom::Plain(Ty::Null)) {
            // TypeScript's test of such a value is not GDScript's.
            if uses.contains(&Use::Condition)
                && parts.iter().any(|part| part.is_container() || part.is_composite())
            {
                return None;
            }
            parts.push(Ty::Null);
        }
        Some(Ty::union(parts))
    }

    /// A container with the types of what it holds.
    fn filled(self, container: Ty, value: &Value, depth: usize) -> Ty {
        let content = |cell: fn(crate::value::Site) -> Cell, stated: fn(&Ty) -> Option<&Ty>| {
            let (mut all, mut uses) = (Value::default(), Vec::new());
            for atom in value.present() {
                match atom {
                    Atom::Array(site) | Atom::Dictionary(site) => {
                        all.join(self.solution.value(&cell(*site)));
                        uses.extend_from_slice(self.solution.uses(&cell(*site)));
                    }
                    Atom::Plain(ty) => all.join(&stated(ty).map_or_else(Value::open, Value::of)),
                    _ => {}
                }
            }
            (depth < DEEPEST)
                .then(|| self.value(&all, &uses, depth + 1))
                .flatten()
                .unwrap_or_default()
        };
        fn element(container: &Ty) -> Option<&Ty> {
            match container {
                Ty::Array(element) => Some(element),
                Ty::Dictionary(types) => Some(&types[1]),
                _ => None,
            }
        }
        fn key(container: &Ty) -> Option<&Ty> {
            if let Ty::Dictionary(types) = container { Some(&types[0]) } else { None }
        }
        match container {
            Ty::Array(_) => Ty::array(content(Cell::Elements, element)),
            Ty::Dictionary(_) => {
                let keys = Some(content(Cell::Keys, key))
                    .filter(|keys| keys.parts().len() == 1 && !keys.is_container());
                let values = content(Cell::Elements, element);
                // Most such dictionaries are records, of which it says nothing that their keys are texts.
                let keys = keys.filter(|keys| !keys.is_text() || !values.is_dynamic());
                Ty::Dictionary([keys.unwrap_or_default(), values].into())
            }
            other => other,
        }
    }
}
