//! The types that a declaration's own uses tell, where its sources do not. Code that runs at all has given it a
//! value that these uses take.

use gdts_sema::{Program, Ty};

use crate::cells::Cell;
use crate::choice::{self, Chooser};
use crate::uses::Use;

/// A name that more unrelated classes have points to none of them.
const MOST_NAMESAKES: usize = 100;

pub fn assume(chooser: Chooser, cell: &Cell) -> Option<Ty> {
    let (program, value, uses) =
        (chooser.program, chooser.solution.value(cell), chooser.solution.uses(cell));
    // Each caller knows what it gets from a function that serves them all.
    let is_declaration = matches!(cell, Cell::Local(_) | Cell::Field(_) | Cell::Parameter(..));
    if !is_declaration || value.is_mixed || uses.contains(&Use::TypeTest) {
        return None;
    }
    let kinds = choice::kinds(program, &value.types())?;
    let known = match kinds.as_slice() {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(choice::ancestor(program, &kinds)?),
    };
    let allow = |ty: &Ty| chooser.allow(uses, std::slice::from_ref(ty));
    match known {
        Some(known) if allow(&known) => {
            let is_confirmed =
                value.is_open && uses.iter().any(|used| used.confirms(program, &known));
            is_confirmed.then(|| widened(program, known, uses))
        }
        // Only a scene's or a signal's plain `Node` says less than the code knows. A handler sorts what it gets.
        Some(known)
            if kinds.contains(&known)
                && known.is_class()
                && (value.is_open || !matches!(cell, Cell::Parameter(..))) =>
        {
            by_members(program, uses, Some(&known)).filter(allow)
        }
        None if value.is_open => {
            let demanded: Vec<_> = uses.iter().filter_map(Use::demands).collect();
            let fits_all =
                |ty: &Ty| demanded.iter().all(|other| program.fits(ty, other)) && allow(ty);
            let narrowest = demanded
                .iter()
                .filter(|ty| fits_all(ty))
                .reduce(|one, other| if other.is_integer() { other } else { one });
            let found =
                narrowest.cloned().or_else(|| by_members(program, uses, None).filter(fits_all))?;
            let is_whole = found.is_numeric() && is_whole(uses);
            choice::kinds(program, &[if is_whole { Ty::INT } else { found }])?.pop()
        }
        _ => None,
    }
}

fn is_whole(uses: &[Use]) -> bool {
    let mut places = uses
        .iter()
        .filter_map(|used| {
            if let Use::Into(ty) | Use::Initial(ty) = used { ty.parts().first() } else { None }
        })
        .peekable();
    places.peek().is_some() && places.all(Ty::is_integer)
}

/// The values that are not known need only have what the uses ask for.
fn widened(program: &Program, known: Ty, uses: &[Use]) -> Ty {
    let needs_no_cast = |class: &Ty| {
        uses.iter().all(|used| match used {
            Use::Into(slot) => program.fits(class, slot),
            _ => used.allows(program, std::slice::from_ref(class)),
        })
    };
    match known {
        Ty::Enum(_) => known,
        Ty::Value("int") if is_whole(uses) => known,
        _ if known.is_numeric() => Ty::Number,
        _ if known.is_text() => Ty::STRING,
        _ => program.ancestry(&known).take_while(needs_no_cast).last().unwrap_or(known.clone()),
    }
}

/// The one class that has every member which is used.
fn by_members(program: &Program, uses: &[Use], base: Option<&Ty>) -> Option<Ty> {
    let members: Vec<_> = uses
        .iter()
        .filter_map(|used| {
            if let Use::Member(name, arguments) = used { Some((name, arguments)) } else { None }
        })
        .collect();
    // Without a call, it could be a dictionary with such keys.
    if base.is_none() && members.iter().all(|(_, arguments)| arguments.is_none()) {
        return None;
    }
    let mut names: Vec<_> = members.iter().map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let declarers = |name: &&str| {
        let scripts =
            Some(program.classes_introducing(name)).filter(|all| all.len() <= MOST_NAMESAKES);
        let scripts = scripts.into_iter().flatten().copied().map(Ty::Script);
        let engine = program.api.classes_declaring(name).filter(|class| class.name != "StringName");
        scripts.chain(engine.map(|class| program.instance(class))).collect::<Vec<_>>()
    };
    // A class that has them all declares one of them itself, or extends a class that has them all.
    let has_all = |class: &Ty| {
        base.is_none_or(|base| program.inherits(class, base))
            && uses.iter().all(|used| used.allows(program, std::slice::from_ref(class)))
    };
    let having: Vec<_> = names.iter().flat_map(declarers).filter(has_all).collect();
    let top = having
        .iter()
        .find(|top| having.iter().all(|class| class == *top || program.inherits(class, top)))?;
    choice::kinds(program, std::slice::from_ref(top))?.pop()
}
