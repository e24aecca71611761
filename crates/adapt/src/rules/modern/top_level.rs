//! A script's constants and enums go to the top of its file, and its inner classes below its class.
//! There they have their bare names. Other files reach them through the class, by its typings.

use gdts_core_ir::*;
use gdts_sema::{ClassId, Fact, FileId, Language, Place, Program, Symbol};
use rustc_hash::FxHashSet;

use crate::rules::references::qualifiers;
use crate::rules::{member_order, style};
use crate::walk;

type Names = FxHashSet<Name>;

/// What a declaration at the top would hide, though no tree shows that the file uses it.
const NEEDED: &str = "exports initial getter setter require globalThis Infinity NaN";

/// Returns the names that it has moved.
pub fn arrange(program: &Program, file: FileId, module: &mut Module) -> Names {
    let moved = movable(program, file, module);
    let Some(own) = module.class.name.clone().filter(|_| !moved.is_empty()) else { return moved };
    program.walk_classes(program.file_class(file), &mut module.class, &mut |id, class| {
        let scope = Scope { program, file, class: id, own: &own, moved: &moved };
        for member in &mut class.members.items {
            scope.shorten(member);
        }
    });
    let members = &mut module.class.members.items;
    let is_moved = |member: &Member| {
        member.is_in_namespace() && member.name().is_some_and(|name| moved.contains(name))
    };
    // A comment that is apart from the first declaration would be taken for the file's own.
    if let Some(Member { trivia, .. }) =
        members.iter_mut().find(|member| is_moved(member) && !is_class(member))
        && !trivia.leading.is_empty()
    {
        trivia.blank_before = false;
        trivia.leading[1..].iter_mut().for_each(|comment| comment.blank_before = false);
    }
    for member in members.iter_mut().filter(|member| is_moved(member)) {
        walk::declared_names(member, |name| *name = names::file_level(name));
    }
    member_order::mark(members);
    moved
}

fn is_class(member: &Member) -> bool {
    matches!(member.kind, MemberKind::Class(_))
}

/// Such a value hides a constant of its name, which then goes by the class.
fn has_value(member: &Member, name: &Name) -> bool {
    matches!(&member.kind, MemberKind::Enum { enumerators, .. } if enumerators.items.iter().any(|value| value.name == *name))
}

/// The members that mean at the top of the file what they mean in the namespace.
pub fn movable(program: &Program, file: FileId, module: &Module) -> Names {
    let Some(own) = &module.class.name else { return Names::default() };
    let members = || module.class.members.items.iter().filter(|member| member.is_in_namespace());
    let ids = || program.class(program.file_class(file)).members.iter();
    let constants: Names = ids()
        .filter(|(_, id)| program.member(**id).node.is_some_and(Member::is_in_namespace))
        .map(|(_, id)| program.typescript_member_name(*id))
        .collect();
    let mut taken: Names = NEEDED.split(' ').map(Name::from).collect();
    taken.extend(module.imports.iter().map(|import| import.local_name().clone()));
    taken.extend(module.externals.iter().cloned());
    each::annotations(module, |annotation| _ = taken.insert(annotation.name.clone()));
    let is_free = |name: &Name| {
        let id = program.own_member(program.file_class(file), name);
        !taken.contains(name)
            && !names::is_typescript_global(name)
            && names::typescript_member_name(name) == *name
            && id.is_some_and(|id| program.is_free_at_top(id, name))
    };
    let can_move = |member: &Member| {
        member.declared_names().all(is_free)
            && member.annotations.iter().all(|one| one.form == AnnotationForm::Native)
    };

    let mut moved = Names::default();
    if constants.contains(own) {
        return moved;
    }
    for member in members().filter(|member| !is_class(member)) {
        let declared: Vec<_> = member.declared_names().collect();
        let is_declared_above = |path: &[Name]| match path {
            // `tsc` infers the types of its values' names, which another script could lead back to.
            [_, _, ..] if matches!(member.kind, MemberKind::Enum { name: None, .. }) => false,
            [class, name, ..] if class == own => moved.contains(name) && !has_value(member, name),
            [name, ..] => {
                moved.contains(name)
                    || name != own && !constants.contains(name)
                    || declared.contains(&name)
            }
            [] => true,
        };
        let has_room = !moved.is_empty() || !has_loose_documentation(&member.trivia);
        if has_room && can_move(member) && names_only(member, is_declared_above) {
            moved.extend(declared.into_iter().cloned());
        }
    }
    // A class in the namespace is declared before those below it, and hides the others' names.
    let classes: Option<Vec<_>> = members()
        .filter(|member| !moved.contains(member.name().unwrap_or(own)))
        .map(|member| {
            let moves = is_class(member) && can_move(member) && has_plain_bases(member);
            member.name().filter(|_| moves).cloned()
        })
        .collect();
    if !has_delicate_statics(program, file) {
        moved.extend(classes.into_iter().flatten());
    }
    moved
}

/// Whether `Own.name` may do something else in an inner class than the bare name. Only in a namespace
/// can TypeScript say both.
fn has_delicate_statics(program: &Program, file: FileId) -> bool {
    let is_inner =
        |class| program.class(class).file == file && program.class(class).outer.is_some();
    let mut owners = FxHashSet::default();
    for class in program.classes_in(file).skip(1) {
        // It stops at the first that is known, since all above that are too.
        program.lineage(class).find(|owner| !owners.insert(*owner));
    }
    let members = owners.iter().flat_map(|owner| program.class(*owner).members.values());
    members.filter(|member| !program.needs_instance(Symbol::Member(**member))).any(|member| {
        let family = program.family(program.member(*member).class).iter().copied();
        family.filter(|class| is_inner(*class)).any(|class| {
            let (symbol, place) = (Symbol::Member(*member), Place::of(class));
            let fact = Fact { symbol, place, ..Fact::default() };
            qualifiers::reaches_other_code(program, &fact, &Expression::default())
        })
    })
}

/// Whether every path of names in a constant or an enum passes the test.
fn names_only(member: &Member, test: impl Fn(&[Name]) -> bool) -> bool {
    struct Search<Test>(Test, bool);
    impl<Test: Fn(&[Name]) -> bool> read::Visitor for Search<Test> {
        fn expression(&mut self, expression: &Expression) {
            match &expression.kind {
                ExpressionKind::Member { object, name, line_break: None }
                    if !object.trivia.has_comments()
                        && let Some(owner) = object.as_name() =>
                {
                    self.1 &= self.0(&[owner.clone(), name.clone()])
                }
                ExpressionKind::Name(name) => self.1 &= self.0(std::slice::from_ref(name)),
                _ => read::walk_expression(self, expression),
            }
        }

        fn written_type(&mut self, written: &Type) {
            if let TypeKind::Named { path, .. } = &written.kind {
                self.1 &= self.0(path);
            }
            read::walk_type(self, written);
        }
    }
    let mut search = Search(test, true);
    read::Visitor::member(&mut search, member);
    search.1
}

/// Whether it has documentation that Godot does not take for the member's.
fn has_loose_documentation(trivia: &Trivia) -> bool {
    let mut comments = trivia.leading.iter();
    comments.any(|comment| comment.kind == CommentKind::Documentation)
        && (trivia.blank_before || comments.any(|comment| comment.blank_before))
}

/// The other bases are named through the namespace, to get around the order of declarations.
fn has_plain_bases(class: &Member) -> bool {
    let mut are_plain = true;
    each::members(class, |member| {
        if let MemberKind::Class(Class { base: Some(base), .. }) = &member.kind {
            are_plain &= base.position == BasePosition::Above;
        }
    });
    are_plain
}

struct Scope<'s, 'a> {
    program: &'s Program<'a>,
    file: FileId,
    class: ClassId,
    /// The name of the file's class.
    own: &'s Name,
    moved: &'s Names,
}

impl Scope<'_, '_> {
    /// Whether the bare name finds the moved member in this class, in both languages.
    fn sees(&self, name: &Name) -> bool {
        let (program, script) = (self.program, self.program.file_class(self.file));
        self.moved.contains(name) && {
            let found = program.lookup(Language::GdScript, Place::of(self.class), name, false);
            Some(found.symbol) == program.own_member(script, name).map(Symbol::Member)
                && found.through == Some(script)
        }
    }

    /// Turns `Own.NAME` into `NAME`.
    fn shorten(&self, member: &mut Member) {
        if is_class(member) {
            let arguments = member.annotations.iter_mut().flat_map(|one| &mut one.arguments);
            for argument in arguments.flat_map(|list| &mut list.items) {
                walk::expressions(argument, |part| self.expression(part, &Names::default()));
            }
            return;
        }
        let mut hiding = style::local_names(member);
        if let MemberKind::Enum { enumerators, .. } = &member.kind {
            hiding.extend(enumerators.items.iter().map(|value| value.name.clone()));
        }
        walk::expressions(member, |part| self.expression(part, &hiding));
        walk::written_types(member, |written| self.written_type(written, &hiding));
    }

    fn written_type(&self, written: &mut Type, hiding: &Names) {
        match &mut written.kind {
            TypeKind::Erased(inner) => {
                walk::written_types(&mut **inner, |part| self.written_type(part, hiding))
            }
            TypeKind::Named { path, .. } => {
                if let [class, name, ..] = path.as_slice()
                    && class == self.own
                    && !hiding.contains(name)
                    && self.sees(name)
                {
                    path.remove(0);
                }
            }
            _ => {}
        }
    }

    fn expression(&self, expression: &mut Expression, hiding: &Names) {
        let (object, name) = match &expression.kind {
            ExpressionKind::Member { object, name, line_break: None } => (object, name.clone()),
            // The escape for a namespace that follows its class. A class still does.
            ExpressionKind::Index { object, index } => match index.as_string() {
                Some(name) if object.as_name() == Some(self.own) && !self.is_class(name) => {
                    (object, name.into())
                }
                _ => return,
            },
            _ => return,
        };
        if object.as_name() == Some(self.own)
            && !object.trivia.has_comments()
            && !hiding.contains(&name)
            && self.sees(&name)
        {
            expression.kind = ExpressionKind::Name(name);
        }
    }

    fn is_class(&self, name: &str) -> bool {
        let member = self.program.own_member(self.program.file_class(self.file), name);
        member.and_then(|member| self.program.member(member).node).is_some_and(is_class)
    }
}
