//! What a string in a script could be, and where what it names is declared.

use std::collections::BTreeSet;

use gdts_core_ir::Span;
use gdts_project::{paths, resource};
use gdts_sema::FileId;

use super::{Mention, Namespace, Route};
use crate::document::{quoted, string};
use crate::tree::Spot;
use crate::{Site, Wiring, spelling};

/// Every project has these, and many more that start with one of [`EDITING_ACTIONS`].
const BUILT_IN_ACTIONS: &str = "ui_accept ui_select ui_cancel ui_close_dialog ui_focus_next ui_focus_prev ui_focus_mode \
    ui_left ui_right ui_up ui_down ui_page_up ui_page_down ui_home ui_end ui_cut ui_copy ui_paste ui_undo ui_redo \
    ui_menu ui_unicode_start ui_swap_input_direction";
const EDITING_ACTIONS: &[&str] =
    &["ui_text_", "ui_graph_", "ui_filedialog_", "ui_colorpicker_", "ui_accessibility_"];

/// How many scenes an editor's question is answered from, and how many nodes of each.
const MOST_SCENES: usize = 50;
const MOST_NODES: usize = 500;

pub fn is_built_in_action(name: &str) -> bool {
    BUILT_IN_ACTIONS.split(' ').any(|known| known == name)
        || EDITING_ACTIONS.iter().any(|start| name.starts_with(start))
}

impl Wiring<'_> {
    /// Each string of a script that names something, with its place in the GDScript.
    pub fn strings(&self, file: FileId) -> impl Iterator<Item = (Span, &str)> {
        let all = self.mentions[file].iter().flat_map(|script| &script.mentions);
        all.map(|mention| (mention.span, mention.text.as_str()))
    }

    fn mention(&self, file: FileId, position: usize) -> Option<&Mention> {
        self.mentions[file].as_ref()?.mentions.get(position)
    }

    /// What may stand in the place of one of [`Self::strings`], of which `typed` is the start.
    pub fn choices(&self, file: FileId, position: usize, typed: &str) -> Vec<String> {
        let Some(mention) = self.mention(file, position) else { return Vec::new() };
        let all = match mention.namespace {
            Namespace::Node => self.node_choices(mention, typed),
            Namespace::Action | Namespace::Group => {
                self.global_names(mention.namespace, None).into_iter().map(str::to_owned).collect()
            }
            Namespace::Animation => {
                let spots = self.spots(mention, &mention.route).into_iter();
                let all = spots.filter_map(|spot| self.files.animations(&spot)).flatten();
                all.map(|animation| animation.name).collect()
            }
            Namespace::File => self.file_choices(mention, typed),
            Namespace::Member(kind) => {
                let shapes = self.receivers(mention).into_iter().take(MOST_SCENES);
                shapes.flat_map(|shape| self.member_names(shape, kind)).map(String::from).collect()
            }
        };
        let mut seen = BTreeSet::new();
        all.into_iter().filter(|choice| seen.insert(choice.clone())).collect()
    }

    fn spots(&self, mention: &Mention, route: &Route) -> Vec<Spot> {
        self.reach(mention.class, route).spots.iter().take(MOST_SCENES).cloned().collect()
    }

    pub(crate) fn top_names(&self) -> impl Iterator<Item = &String> {
        self.files.autoloads.keys().chain(self.files.roots.keys())
    }

    /// The actions or the groups; all of them, or those that are worth comparing with a `wrong` name.
    pub(crate) fn global_names(&self, namespace: Namespace, wrong: Option<&str>) -> Vec<&str> {
        let (own, built_in) = match namespace {
            Namespace::Action => (&self.run_time().actions, BUILT_IN_ACTIONS),
            _ => (&self.run_time().groups, ""),
        };
        let own = match wrong {
            Some(wrong) => Vec::from_iter(spelling::neighbours(wrong, own)),
            None => own.iter().map(String::as_str).collect(),
        };
        own.into_iter().chain(built_in.split_whitespace()).collect()
    }

    /// All that lies below the part of the path that is finished.
    fn node_choices(&self, mention: &Mention, typed: &str) -> Vec<String> {
        let start = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
        let route = mention.route.clone().along(start.trim_end_matches('/'));
        if start == "/" || route == Route::Window.along("") {
            let start = if start == "/" { "/root/" } else { start };
            return self.top_names().map(|name| format!("{start}{name}")).collect();
        }
        let mut all = Vec::new();
        for spot in self.spots(mention, &route) {
            let (mut below, mut next) = (vec![String::new()], 0);
            while let Some(path) = below.get(next).filter(|_| below.len() < MOST_NODES).cloned() {
                let names = self.files.child_names(&spot.below(&path));
                below.extend(names.into_iter().map(|name| paths::child(&path, name)));
                next += 1;
            }
            let paths = below.into_iter().skip(1).chain(self.files.unique_names(&spot));
            all.extend(paths.map(|path| format!("{start}{path}")));
        }
        all
    }

    /// All that lies below the folder that is finished, nearest first.
    fn file_choices(&self, mention: &Mention, typed: &str) -> Vec<String> {
        let start = typed.rfind('/').map_or("res://", |slash| &typed[..=slash]);
        let Some(folder) = self.program.settings.resolve(&self.path_origin(mention), start) else {
            return Vec::new();
        };
        let (mut below, mut next) = (vec![String::new()], 0);
        while let Some(path) = below.get(next).filter(|_| below.len() < MOST_NODES).cloned() {
            if path.is_empty() || path.ends_with('/') {
                let inner = paths::join(&folder, &path).unwrap_or_default();
                below.extend(self.listing().names_in(&inner).map(|name| format!("{path}{name}")));
            }
            next += 1;
        }
        below.into_iter().skip(1).map(|path| format!("{start}{path}")).collect()
    }

    /// Where what one of [`Self::strings`] names is declared. For a node path, `typed` ends in the
    /// segment that is meant.
    pub fn declarations(&self, file: FileId, position: usize, typed: &str) -> Vec<Site> {
        let Some(mention) = self.mention(file, position) else { return Vec::new() };
        let (name, parts) = (mention.text.as_str(), self.files.parts().map(|(_, part)| part));
        match mention.namespace {
            Namespace::Node => {
                let rest = name.get(typed.len()..).unwrap_or_default();
                let path =
                    &name[..name.len() - rest.find('/').map_or(0, |slash| rest.len() - slash)];
                let spots = self.spots(mention, &mention.route.clone().along(path));
                let sections =
                    spots.iter().filter_map(|spot| self.files.sections(spot).first().copied());
                sections.map(|part| part.site()).collect()
            }
            Namespace::Animation => {
                let spots = self.spots(mention, &mention.route).into_iter();
                let all = spots.filter_map(|spot| self.files.animations(&spot)).flatten();
                all.filter(|animation| animation.name == name)
                    .map(|animation| animation.site)
                    .collect()
            }
            Namespace::Action => parts
                .filter(|part| part.kind() == "input")
                .flat_map(|part| part.properties().map(move |action| (part, action)))
                .filter(|(_, action)| action.name == name)
                .map(|(part, action)| Site { path: part.document.path.clone(), span: action.key })
                .collect(),
            Namespace::Group => parts
                .filter_map(|part| {
                    let mut groups = resource::items(part.attribute("groups")?);
                    let group = groups.find(|group| string(group).as_deref() == Some(name))?;
                    Some(part.site_of(quoted(group)?))
                })
                .collect(),
            Namespace::File => {
                let path = self.program.settings.resolve(&self.path_origin(mention), name);
                let path = path.filter(|path| self.has_file(path));
                Vec::from_iter(path.map(|path| Site { path, span: Span::default() }))
            }
            Namespace::Member(_) => Vec::new(),
        }
    }
}
