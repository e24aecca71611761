//! Tables of what the project's scenes hold, apart from the nodes around each script.

use std::collections::{BTreeMap, BTreeSet};

use gdts_godot_api::ApiType;
use gdts_project::scene::{Node, Scene};
use gdts_sema::{Program, Ty};

use crate::quoted;
use crate::scripts::Scripts;

fn scenes<'a>(program: &Program<'a>) -> impl Iterator<Item = (&'a str, &'a Scene)> + use<'a> {
    program.settings.scenes.iter().filter_map(|(path, scene)| Some((&**path, scene.as_deref()?)))
}

/// As far as the scene at `path` itself says.
fn node_type(program: &Program, path: &str, node: &Node) -> Ty {
    let mut files = node.script.iter().chain(&node.instance);
    let loaded =
        files.find_map(|file| program.resource_type(&program.settings.locate(path, file)?));
    match (loaded, node.class.as_ref().and_then(|class| program.api.class(class))) {
        (Some(Ty::Meta(instance) | Ty::Scene(instance)), _) => (*instance).clone(),
        (_, Some(class)) if !class.is_value => Ty::Engine(class),
        _ => program.engine_type(ApiType::Named("Node")),
    }
}

/// The types of each group's nodes, in each scene that has some.
fn groups<'a>(scripts: Scripts<'_, 'a>) -> BTreeMap<&'a str, BTreeMap<String, BTreeSet<String>>> {
    let program = scripts.program;
    let declared = program.settings.global_groups.iter();
    let mut groups: BTreeMap<_, BTreeMap<_, BTreeSet<_>>> =
        declared.map(|group| (&**group, BTreeMap::new())).collect();
    for (path, scene) in scenes(program) {
        for node in &scene.nodes {
            for group in &node.groups {
                let here =
                    groups.entry(group).or_default().entry(program.settings.resource_path(path));
                here.or_default().insert(scripts.text(&node_type(program, path, node)));
            }
        }
    }
    groups
}

fn union<'t>(types: impl IntoIterator<Item = &'t String>) -> String {
    Vec::from_iter(BTreeSet::from_iter(types.into_iter().map(String::as_str))).join(" | ")
}

fn rows<Key: AsRef<str>>(rows: impl IntoIterator<Item = (Key, String)>) -> String {
    let row = |(key, ty): (Key, String)| format!("{}: {ty};\n", quoted(key.as_ref()));
    format!("{{\n{}}}", rows.into_iter().map(row).collect::<String>())
}

/// For the `gd` namespace: what a group, or a path from `/root`, is likely to find.
pub fn lookups(scripts: Scripts) -> String {
    let program = scripts.program;
    let members = groups(scripts).into_iter().filter(|(_, scenes)| !scenes.is_empty());
    let members = members.map(|(group, scenes)| (group, union(scenes.values().flatten())));
    let autoloads = program.settings.autoloads.keys().filter_map(|name| {
        let node = Some(program.autoload_type(name)).filter(Ty::is_object)?;
        Some((format!("/root/{name}"), scripts.text(&node)))
    });
    format!("interface GroupMembers {}\ninterface RootNodes {}\n", rows(members), rows(autoloads))
}

/// The global tables of paths and names that code written for tstogd uses, each with its type of keys.
pub fn path_types(scripts: Scripts) -> String {
    let (program, settings) = (scripts.program, scripts.program.settings);
    let groups = groups(scripts).into_iter().map(|(group, scenes)| {
        (group, rows(scenes.iter().map(|(scene, types)| (scene, union(types)))))
    });
    let roots = settings.scenes.keys().filter_map(|path| match program.resource_type(path)? {
        Ty::Scene(root) => Some((settings.resource_path(path), scripts.text(&root))),
        _ => None,
    });
    let connected = scenes(program).filter(|(_, scene)| !scene.handlers.is_empty());
    let connected = connected.map(|(path, _)| (settings.resource_path(path), "unknown".into()));
    let files = (0..program.file_count()).filter(|file| !program.file(*file).module.types_only);
    let classes: BTreeMap<_, _> = files
        .map(|file| {
            let class = scripts.text(&Ty::Meta(Ty::Script(program.file_class(file)).into()));
            (settings.resource_path(program.file(file).script), class)
        })
        .collect();
    let tables = [
        ("GodotResources", "GodotResourceName", "extends gd.Resources {}".into()),
        ("GodotScripts", "GodotScriptName", rows(classes)),
        ("GodotScenes", "GodotSceneName", rows(roots)),
        ("GodotSceneTrees", "GodotSceneTreeName", "extends GodotScenes {}".into()),
        ("GodotGroups", "GodotGroupName", rows(groups)),
        ("GodotConnections", "GodotConnectionSceneName", rows(connected)),
    ];
    // The project's own names come first.
    let is_taken = |name: &str| {
        program.global_class(name).is_some()
            || settings.autoloads.contains_key(name)
            || program
                .declaration_files()
                .iter()
                .any(|file| program.file(*file).module.alias(name).is_some())
    };
    let declare = |(table, keys, body): &(&str, &str, String)| {
        let table_text = (!is_taken(table)).then(|| format!("interface {table} {body}\n"));
        let keys_text = (!is_taken(keys)).then(|| format!("type {keys} = keyof {table};\n"));
        table_text.into_iter().chain(keys_text)
    };
    tables.iter().flat_map(declare).collect()
}
