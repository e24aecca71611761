//! The declarations that depend on a project: its global classes, autoloads, resources and scenes,
//! and the scripts that stay GDScript.

use std::collections::{BTreeMap, BTreeSet};

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::{Class, Expression, ExpressionKind, Name, TypeKind, each, names};
use gdts_project::paths;
use gdts_sema::{File, FileId, Program, Ty};
use rayon::prelude::*;

use crate::scripts::{Scripts, namespace};
use crate::{engine::HEADER, quoted};

/// `folder` is where the file goes.
pub fn project(program: &Program, folder: &str) -> String {
    let scripts = Scripts {
        program,
        inner_types: &inner_types(program),
        type_holders: &crate::scripts::type_holders(program),
    };
    let files = || (0..program.file_count()).filter(|file| !program.file(*file).module.types_only);
    let resources = resources(program, files());
    let ambiguous = resources.values().any(Ty::is_dynamic).then_some(&resources);
    let classes: Vec<_> = files().filter(|file| !program.is_module(*file)).collect();
    let parts: Vec<_> =
        classes.par_iter().map(|file| Part::of(scripts, *file, folder, ambiguous)).collect();
    let mut globals = String::new();
    for name in
        program.settings.autoloads.keys().filter(|name| program.global_class(name).is_none())
    {
        let instance = program.autoload_type(name);
        globals += &global(scripts, name, &scripts.text(&instance), &instance);
    }

    let settings = program.settings;
    let groups = settings
        .scenes
        .values()
        .flatten()
        .flat_map(|scene| &scene.nodes)
        .flat_map(|node| &node.groups);
    let keys = |names: BTreeSet<&String>| {
        names.into_iter().map(|name| format!("{}: true;\n", quoted(name))).collect::<String>()
    };
    let resources: String = resources
        .iter()
        .map(|(written, ty)| format!("{}: {};\n", quoted(written), scripts.text(ty)))
        .collect();
    let tables = format!(
        "interface Resources {{\n{resources}}}\ninterface Groups {{\n{}}}\ninterface InputActions {{\n{}}}\n",
        keys(groups.chain(&settings.global_groups).collect()),
        keys(settings.input_actions.iter().collect()),
    );
    let tables = tables + &crate::scenes::lookups(scripts);
    globals += &crate::scenes::path_types(scripts);
    let tables = namespace("gd", &tables);
    let section = |text: fn(&Part) -> &str| parts.iter().map(text);
    let all = [HEADER]
        .into_iter()
        .chain(section(|part| &part.imports))
        .chain(section(|part| &part.declarations))
        .chain(["declare global {\n"])
        .chain(section(|part| &part.globals))
        .chain([globals.as_str(), &tables, "}\nexport {};\n"]);
    indented(&Vec::from_iter(all))
}

/// What one script adds to each section of the file.
struct Part {
    imports: String,
    declarations: String,
    globals: String,
}

impl Part {
    /// `ambiguous` has the resources, if some path means different ones in different files.
    fn of(
        scripts: Scripts,
        id: FileId,
        folder: &str,
        ambiguous: Option<&BTreeMap<String, Ty>>,
    ) -> Self {
        let program = scripts.program;
        let (file, class) = (program.file(id), program.file_class(id));
        let (mut imports, mut declarations, mut globals) = <(String, String, String)>::default();
        let local = scripts.class_path(class);
        if let Some(path) = file.typescript {
            let (name, specifier) = (
                program.typescript_name(id),
                quoted(&paths::relative(&format!("{folder}/project.d.ts"), path)),
            );
            let exports = file.module.exports.iter().filter(|(_, own)| *own == name);
            let exported = exports
                .map(|(alias, _)| alias)
                .min_by_key(|alias| **alias != name)
                .unwrap_or(&name);
            imports += &format!("import {{ {exported} as {local} }} from {specifier};\n");
            if let Some(module) = scripts.module_name(class) {
                imports += &format!("import * as {module} from {specifier};\n");
            }
            let mut additions = scripts.additions(class, &name);
            additions.extend(ambiguous.map(|resources| own_preload(scripts, id, resources)));
            // Only its instances can be added to under another name.
            if *exported != name {
                let instance =
                    scripts.instance_additions(class, &name).filter(|_| exported == "default");
                additions = instance
                    .map(|interface| format!("export default {interface}"))
                    .unwrap_or_default();
            }
            if !additions.is_empty() {
                declarations += &format!("declare module {specifier} {{\n{additions}}}\n");
            }
        } else {
            declarations += &scripts.declaration(class, &local, "declare ");
            // At the top of a declaration file, a namespace needs the keyword too.
            declarations += &scripts.additions(class, &local).replacen(
                &format!("namespace {local} "),
                &format!("declare namespace {local} "),
                1,
            );
        }
        if let Some(name) = program
            .class(class)
            .name
            .as_ref()
            .filter(|name| program.global_class(name) == Some(class))
        {
            globals += &global(scripts, name, &format!("typeof {local}"), &Ty::Script(class));
        }
        Self { imports, declarations, globals }
    }
}

/// A `preload` for one file alone, where its relative paths mean something else in another folder.
fn own_preload(scripts: Scripts, file: FileId, resources: &BTreeMap<String, Ty>) -> String {
    let program = scripts.program;
    let bases = program.classes_in(file).map(|class| program.class(class).node.base.as_ref());
    let mut paths: BTreeSet<_> = bases.filter_map(|base| base?.path.clone()).collect();
    each::expressions(program.file(file).module, |part| {
        paths.extend(part.argument_of("preload").and_then(Expression::as_string).map(str::to_owned))
    });
    let row = |written: &String| {
        resources.get(written).filter(|shared| shared.is_dynamic())?;
        let path = program.settings.resolve(program.file(file).script, written)?;
        Some(format!("{}: {};\n", quoted(written), scripts.text(&program.resource_type(&path)?)))
    };
    match paths.iter().filter_map(row).collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("const preload: gd.Preload<{{\n{rows}}}>;\n"),
    }
}

/// The names after a dot in the types of the TypeScript, where they are also those of engine enums.
fn inner_types(program: &Program) -> BTreeSet<Name> {
    let in_file = |file: FileId| {
        let mut found = Vec::new();
        each::written_types(program.file(file).module, |written| {
            if let TypeKind::Named { path, .. } = &written.kind
                && let [.., owner, last] = path.as_slice()
                && program.api.class(owner).is_none()
            {
                found.push(last.clone());
            }
        });
        found
    };
    let files = (0..program.file_count()).into_par_iter();
    let mut found: BTreeSet<_> = files
        .filter(|file| program.file(*file).typescript.is_some())
        .flat_map_iter(in_file)
        .collect();
    found.retain(|name| program.api.classes_declaring(name).next().is_some());
    found
}

/// A name that every file can use without an import, as every script can.
fn global(scripts: Scripts, name: &str, value: &str, instance: &Ty) -> String {
    let program = scripts.program;
    let is_taken =
        program.api.class(name).is_some() || program.api.globals().member(name).is_some();
    if is_taken || !names::is_gdscript_identifier(name) || names::is_typescript_global(name) {
        return String::new();
    }
    let name = names::typescript_member_name(&name.into());
    let types = if let Ty::Script(class) = instance {
        scripts.type_aliases(*class, false, 0)
    } else {
        String::new()
    };
    format!(
        "const {name}: {value};\ntype {name} = {};\n{}",
        scripts.text(instance),
        namespace(&name, &types)
    )
}

/// What `load` gives for each `res://` path, each uid, and each relative path that the code has.
fn resources(
    program: &Program,
    files: impl Iterator<Item = FileId> + Clone,
) -> BTreeMap<String, Ty> {
    let settings = program.settings;
    let scripts = files.clone().map(|file| program.file(file).script);
    let by_path = settings
        .scenes
        .keys()
        .chain(settings.resources.keys())
        .map(String::as_str)
        .chain(scripts)
        .map(|path| (settings.resource_path(path), path));
    let by_uid = settings.uids.iter().map(|(uid, path)| (uid.clone(), path.as_str()));
    let mut found: BTreeMap<_, _> = by_path
        .chain(by_uid)
        .filter_map(|(written, path)| Some((written, program.resource_type(path)?)))
        .collect();
    let sources: Vec<_> =
        files.map(|file| program.file(file)).filter(|file| file.typescript.is_some()).collect();
    let search = |file: &File| {
        let mut loaded = Loaded::default();
        loaded.class(&file.module.class);
        loaded
    };
    let loaded: Vec<_> = sources.par_iter().map(search).collect();
    for (file, Loaded { early, late }) in sources.iter().zip(loaded) {
        let early = early.into_iter().map(|path| (settings.resolve(file.script, &path), path));
        let late = late.into_iter().map(|path| (settings.resolve_loaded(&path), path));
        for (path, written) in early.chain(late) {
            let ty = path.and_then(|path| program.resource_type(&path)).unwrap_or_default();
            // One relative path may mean different files in different folders.
            let is_ambiguous = found.get(&written).is_some_and(|earlier| *earlier != ty);
            found.insert(written, if is_ambiguous { Ty::Variant } else { ty });
        }
    }
    found
}

/// The literal paths that a file loads or extends.
#[derive(Default)]
struct Loaded {
    /// Of `preload` and `extends`.
    early: Vec<String>,
    /// Of `load`.
    late: Vec<String>,
}

impl Visitor for Loaded {
    fn class(&mut self, class: &Class) {
        self.early.extend(class.base.as_ref().and_then(|base| base.path.clone()));
        read::walk_class(self, class);
    }

    fn expression(&mut self, expression: &Expression) {
        if matches!(expression.kind, ExpressionKind::Call { .. }) {
            let path = |function| Some(expression.argument_of(function)?.as_string()?.to_owned());
            self.early.extend(path("preload"));
            self.late.extend(path("load"));
        }
        read::walk_expression(self, expression);
    }
}

/// Every brace that opens a block ends its line, and no string can end one.
fn indented(pieces: &[&str]) -> String {
    let length: usize = pieces.iter().map(|piece| piece.len()).sum();
    let (mut text, mut depth) = (String::with_capacity(2 * length), 0);
    for line in pieces.iter().flat_map(|piece| piece.lines()) {
        depth -= usize::from(line.starts_with('}') && depth > 0);
        text.extend(std::iter::repeat_n("  ", depth).chain([line, "\n"]));
        depth += usize::from(line.ends_with('{'));
    }
    text
}
