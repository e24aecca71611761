//! What the game may make or load as it runs, which no scene shows.

use std::collections::BTreeSet;

use gdts_project::resource;
use gdts_sema::{MemberId, Ty};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Made, Manner, Namespace, Route};
use crate::document::string;
use crate::{Wiring, animations};

#[derive(Default)]
pub struct RunTime<'a> {
    exact: FxHashSet<(Namespace, &'a str)>,
    patterns: FxHashSet<(Namespace, &'a str, &'a str)>,
    /// Those in which some script makes a name of which nothing is known.
    computed: FxHashSet<Namespace>,
    /// The strings of scripts and the stored ones, any of which may become such a name.
    strings: FxHashSet<String>,
    starts: FxHashSet<&'a str>,
    /// Every word of the scripts that are built into scenes.
    built_in_words: FxHashSet<String>,
    /// The names of animations, wherever they are, if some script hands animations around.
    loose_animations: FxHashSet<String>,
    /// All the actions and groups that have a name, but for the engine's own.
    pub actions: BTreeSet<String>,
    pub groups: BTreeSet<String>,
    /// The files that a script names.
    loaded: FxHashSet<String>,
    /// The paths that scripts load by way of a variable.
    pub needed: FxHashSet<&'a str>,
    pub emitted: FxHashMap<MemberId, Vec<&'a [Ty]>>,
    pub fields: FxHashMap<MemberId, Vec<&'a Route>>,
    pub assigned: FxHashSet<&'a str>,
    pub has_unread_scripts: bool,
    pub configures_remote_calls: bool,
}

impl<'a> Wiring<'a> {
    pub(crate) fn run_time(&self) -> &RunTime<'a> {
        self.run_time.get_or_init(|| {
            let mut all = RunTime::default();
            self.read_scripts(&mut all);
            self.read_documents(&mut all);
            let made = |wanted| {
                all.exact
                    .iter()
                    .filter(move |(own, _)| *own == wanted)
                    .map(|(_, name)| (*name).to_owned())
            };
            all.actions = made(Namespace::Action)
                .chain(self.program.settings.input_actions.iter().cloned())
                .collect();
            all.groups = made(Namespace::Group).chain(self.files.groups.iter().cloned()).collect();
            all
        })
    }

    fn read_scripts(&self, all: &mut RunTime<'a>) {
        let (program, settings) = (self.program, self.program.settings);
        for (file, script) in self.mentions.iter().enumerate() {
            let path = program.file(file).script;
            let Some(script) = script else {
                all.has_unread_scripts |= path.ends_with(".gd");
                continue;
            };
            for (namespace, made) in &script.made {
                match made {
                    Made::Exactly(name) => all.exact.insert((*namespace, name)),
                    Made::Between(start, end) if start.is_empty() && end.is_empty() => {
                        all.computed.insert(*namespace)
                    }
                    Made::Between(start, end) => all.patterns.insert((*namespace, start, end)),
                };
            }
            for mention in script.mentions.iter().filter(|one| one.namespace == Namespace::File) {
                all.loaded.extend(settings.resolve(path, &mention.text));
                all.needed.extend((mention.manner == Manner::Indirect).then_some(&*mention.text));
                // One script may ask for a file that another then loads.
                all.exact.extend(
                    (mention.manner == Manner::Asked).then_some((Namespace::File, &*mention.text)),
                );
            }
            all.strings.extend(script.strings.iter().cloned());
            all.starts.extend(script.starts.iter().map(String::as_str));
            all.assigned.extend(script.assigned.iter().map(|name| name.as_str()));
            all.configures_remote_calls |= script.configures_remote_calls;
            for (signal, types) in &script.emitted {
                all.emitted.entry(*signal).or_default().push(types);
            }
            for (field, route) in &script.fields {
                all.fields.entry(*field).or_default().push(route);
            }
        }
    }

    fn read_documents(&self, all: &mut RunTime<'a>) {
        let hands_around =
            self.mentions.iter().flatten().any(|script| !script.reanimated.is_empty());
        for (_, part) in self.files.parts() {
            if let Some(source) = part.property("script/source").and_then(string) {
                let words = source.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                all.built_in_words
                    .extend(words.map(str::to_owned).chain(resource::strings(&source)));
            } else if part.property("script").is_some() || part.attribute("instance").is_some() {
                let stored =
                    part.properties().filter(|property| !property.value.contains("NodePath("));
                all.strings.extend(stored.flat_map(|property| resource::strings(property.value)));
            }
            if hands_around {
                let names = animations::in_resource(self.files, part, "").into_iter();
                all.loose_animations.extend(names.map(|animation| animation.name));
            }
        }
    }

    /// Whether the game loads a scene as it runs, so that it can end up anywhere.
    pub(crate) fn is_loaded(&self, scene: usize) -> bool {
        let path = &self.files.documents[scene].path;
        self.files.held.contains(path) || self.run_time().loaded.contains(path)
    }

    /// Whether some code may give this name to something.
    pub(crate) fn may_be_made(&self, namespace: Namespace, name: &str) -> bool {
        let all = self.run_time();
        let fits = |(own, start, end): &(Namespace, &str, &str)| {
            *own == namespace && name.starts_with(start) && name.ends_with(end)
        };
        let is_brought = match namespace {
            Namespace::Node => {
                let scenes = self.files.roots.get(name).into_iter().flatten();
                scenes.into_iter().any(|scene| self.is_loaded(*scene))
            }
            Namespace::Animation => {
                let own = name.rsplit('/').next().unwrap_or(name);
                all.loose_animations.contains(own) || all.exact.contains(&(namespace, own))
            }
            // One function may put a name together, for another to add.
            Namespace::Action | Namespace::Group if all.computed.contains(&namespace) => {
                let is_prefix = |start: &str| {
                    all.starts.contains(start)
                        || start.ends_with('_') && all.strings.contains(start)
                };
                name.char_indices().skip(3).any(|(end, _)| is_prefix(&name[..end]))
            }
            _ => false,
        };
        is_brought
            || all.exact.contains(&(namespace, name))
            || all.patterns.iter().any(fits)
            || namespace != Namespace::File
                && (all.built_in_words.contains(name)
                    || all.computed.contains(&namespace) && all.strings.contains(name))
    }
}
