//! In a script, what stood at the top of a file and what was `#private` are members like any other.
//! A draft must spell them as the TypeScript does.

use std::collections::{HashMap, HashSet};

use gdts_core_ir::*;
use gdts_project::paths;
use gdts_sema::{FileId, Program};

/// By their names in the script.
type Names = HashMap<Name, Name>;

pub struct Modern<'a> {
    program: &'a Program<'a>,
    file: FileId,
    top: Names,
    /// With their tags.
    private: Names,
    /// The properties that the TypeScript declares with `gd.getset`.
    with_helper: HashSet<Name>,
}

/// The members of a file that have tagged names, which are at its top or else private.
fn tagged(program: &Program, file: FileId, is_top: bool) -> Names {
    let members = program.classes_in(file).flat_map(|class| &program.class(class).members);
    let named = members.filter_map(|(name, member)| {
        let wanted = names::untagged(name)?;
        let own = if is_top { wanted.into() } else { name.clone() };
        (is_top == (*name == names::file_level(wanted)))
            .then(|| (program.gdscript_name(*member), own))
    });
    named.collect()
}

/// Whether a file has a class, and declarations beside it.
pub fn is_mixed(program: &Program, file: FileId) -> bool {
    !program.is_module(file) && !tagged(program, file, true).is_empty()
}

/// Whether a member could stand outside a class.
fn needs_no_class(member: &Member) -> bool {
    match &member.kind {
        MemberKind::Function(function) => function.is_static && !function.is_static_block(),
        MemberKind::Field(field) => field.is_static && field.accessors.items.is_empty(),
        MemberKind::Note(_) => true,
        _ => member.is_in_namespace() && member.name().is_some(),
    }
}

impl<'a> Modern<'a> {
    /// `text` is the file's TypeScript.
    pub fn new(program: &'a Program<'a>, file: FileId, text: &str) -> Self {
        let [top, private] = [true, false].map(|is_top| tagged(program, file, is_top));
        let mut with_helper = HashSet::new();
        each::members(program.file(file).module, |member| {
            if let MemberKind::Field(field) = &member.kind
                && member.span.text(text).contains("gd.getset")
            {
                with_helper.insert(field.variable.name.clone());
            }
        });
        Self { program, file, top, private, with_helper }
    }

    pub fn is_at_top(&self, name: &str) -> bool {
        self.top.contains_key(name)
    }

    /// What the tree of a draft calls a member of the script, such as `Inner.speed`.
    /// `declared` has the names of the draft's members.
    pub fn path(&self, member: &str, declared: &HashSet<&Name>) -> String {
        let parts = member.split('.').enumerate().map(|(position, part)| {
            let top = names::file_level(self.top.get(part).map_or(part, Name::as_str));
            match position == 0 && declared.contains(&top) {
                true => top.to_string(),
                false => self.private.get(part).map_or(part, Name::as_str).to_owned(),
            }
        });
        parts.collect::<Vec<_>>().join(".")
    }

    /// Takes the members that go to the top of the file out of a draft. It was raised from `script`,
    /// and protected in `raised`.
    pub fn respell(&self, draft: &mut Module, script: &Module, raised: &Program) -> Vec<Member> {
        if !self.program.settings.is_modern {
            return Vec::new();
        }
        let is_module = self.program.is_module(self.file);
        let mut own = self.top.clone();
        for member in draft.class.members.items.iter().filter(|_| is_module) {
            if let Some(name) = member.name().filter(|_| needs_no_class(member)) {
                own.entry(names::unescape(name).into()).or_insert_with(|| name.clone());
            }
        }
        // New ones go where `migrate` would put them, unless the file has a namespace for them.
        let mut existing = self.program.file(self.file).module.class.members.items.iter();
        let has_namespace = existing.any(|member| {
            member.is_in_namespace()
                && member.name().is_some_and(|own| names::untagged(own).is_none())
        });
        if !is_module && !has_namespace {
            for name in gdts_adapt::movable(raised, self.file, draft) {
                own.entry(name.clone()).or_insert(name);
            }
        }
        self.references(draft, script, &own);
        gdts_adapt::decorate(
            draft,
            |name| own.contains_key(name),
            |name| !self.with_helper.contains(name),
        );
        self.private_names(draft);
        let goes = |member: &mut Member| {
            let name = member.name().map(|name| names::unescape(name));
            needs_no_class(member) && name.map_or(is_module, |name| own.contains_key(name))
        };
        let mut top: Vec<_> = draft.class.members.items.extract_if(.., goes).collect();
        for name in top.iter_mut().filter_map(Member::name_mut) {
            *name = own[names::unescape(name)].clone();
        }
        let class = &mut draft.class;
        let is_plain = class.base.as_ref().is_none_or(|base| base.names == ["RefCounted"])
            && script.class.name.is_none()
            && class.annotations.is_empty()
            // One of those would be taken for the script.
            && !top.iter().any(|member| matches!(member.kind, MemberKind::Class(_)))
            && class.description.is_empty();
        class.name.take_if(|_| is_module && is_plain && class.members.items.is_empty());
        top
    }

    /// `Script.name` becomes `name`, which is imported if the script is another.
    fn references(&self, draft: &mut Module, script: &Module, own: &Names) {
        let Self { program, file, .. } = *self;
        let imported = draft.imports.iter().filter_map(|import| {
            Some((import.local_name().clone(), program.imported_class_file(file, import)?))
        });
        let preloaded = script.class.members.items.iter().filter_map(|member| {
            let MemberKind::Constant(constant) = &member.kind else { return None };
            let path = constant.value.as_ref()?.argument_of("preload")?.as_string()?;
            Some((constant.name.clone(), program.script_at(file, path)?))
        });
        let scripts = imported.chain(preloaded);
        // What a class has as a member too is named through it, unless the file imports it already.
        let to_import = |source| {
            let (mut names, class) = (tagged(program, source, true), program.file_class(source));
            names.retain(|name, _| {
                program.own_member(class, name).and_then(|own| program.name_in_class(own)).is_none()
                    || program.file(file).module.imports.iter().any(|import| {
                        import.name == *name
                            && program
                                .imported(file, import)
                                .is_some_and(|(from, _)| from == source)
                    })
            });
            names
        };
        let mut scripts: HashMap<_, _> =
            scripts.map(|(name, source)| (name, (source, to_import(source)))).collect();
        scripts.extend(draft.class.name.clone().map(|name| (name, (file, own.clone()))));

        let mut imports = Vec::<Import>::new();
        let mut bare = |script: &Name, name: &Name| {
            let (source, declared) = scripts.get(script)?;
            let name = declared.get(names::unescape(name))?;
            if *source != file && imports.iter().all(|import| import.name != *name) {
                let [from, to] = [file, *source].map(|file| program.file(file).typescript);
                imports.push(Import {
                    name: name.clone(),
                    alias: None,
                    specifier: paths::relative(from?, to?),
                    is_type_only: false,
                    span: Span::default(),
                });
            }
            Some(name.clone())
        };
        walk::expressions(draft, |part| {
            if let ExpressionKind::Member { object, name, .. } = &part.kind
                && let Some(name) = object.unasserted().as_name().and_then(|from| bare(from, name))
            {
                part.kind = ExpressionKind::Name(name);
            }
        });
        walk::written_types(draft, |written| {
            if let TypeKind::Named { path, .. } = &mut written.kind
                && let [script, name, ..] = path.as_slice()
                && let Some(name) = bare(script, name)
            {
                path.splice(..2, [name]);
            }
        });
        draft.imports.extend(imports);
    }

    fn private_names(&self, draft: &mut Module) {
        let rename = |name: &mut Name| {
            if let Some(own) = self.private.get(name).and_then(|own| names::private_spelling(own)) {
                *name = own;
            }
        };
        walk::members(draft, |member| member.name_mut().into_iter().for_each(rename));
        walk::expressions(draft, |part| {
            if let ExpressionKind::Member { name, .. } = &mut part.kind {
                rename(name);
            }
        });
    }
}
