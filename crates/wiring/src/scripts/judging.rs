//! Reports the names and paths in a script that lead nowhere.

use gdts_core_ir::Code;
use gdts_project::paths;
use gdts_sema::FileId;
use rustc_hash::FxHashSet;

use super::routes::Miss;
use super::{Assertion, Cast, Manner, Mention, Mentions, Namespace, Route};
use crate::shape::Shape;
use crate::tree::Spot;
use crate::{Finding, Wiring, spelling};

impl Mention {
    pub(super) fn finding(&self, code: Code, message: String, hint: &str) -> Finding {
        Finding::new(code, self.span, &self.text, message, hint)
    }
}

impl Wiring<'_> {
    /// The spans are in the file's GDScript.
    pub fn in_script(&self, file: FileId) -> Vec<Finding> {
        let Some(script) = &self.mentions[file] else { return Vec::new() };
        let asked = script.mentions.iter().filter(|mention| mention.manner == Manner::Asked);
        let asked: FxHashSet<_> =
            asked.map(|mention| (mention.namespace, &*mention.text)).collect();
        let judge = |mention: &Mention| match mention.namespace {
            _ if mention.text.is_empty()
                || asked.contains(&(mention.namespace, &*mention.text)) =>
            {
                None
            }
            Namespace::Node => self.judge_node(mention, script, &asked),
            Namespace::Action | Namespace::Group => self.judge_global(mention),
            Namespace::Animation => self.judge_animation(mention, script),
            Namespace::File => self.judge_file(mention),
            Namespace::Member(_) if script.changes_scripts && mention.route != Route::This => None,
            Namespace::Member(kind) => self.judge_member(mention, kind),
        };
        let casts = script.casts.iter().filter(|_| !script.changes_scripts);
        script
            .mentions
            .iter()
            .filter_map(judge)
            .chain(casts.filter_map(|cast| self.judge_cast(cast)))
            .collect()
    }

    /// The span is in the TypeScript.
    pub fn in_assertion(&self, Assertion(cast): &Assertion) -> Option<Finding> {
        let script = self.mentions[self.program.class(cast.class).file].as_ref();
        script.filter(|script| !script.changes_scripts).and_then(|_| self.judge_cast(cast))
    }

    fn judge_node(
        &self,
        mention: &Mention,
        script: &Mentions,
        asked: &FxHashSet<(Namespace, &str)>,
    ) -> Option<Finding> {
        let route = mention.route.clone().along(&mention.text);
        let Route::Path(from, path) = &route else { return None };
        let names: Vec<_> = path.split('/').collect();
        let start = if mention.text.starts_with('/') { "/root/" } else { "" };
        let up_to = |position: usize| format!("{start}{}", names[..=position].join("/"));
        let is_excused = |position: usize| {
            let name = names[position];
            asked.contains(&(Namespace::Node, &*up_to(position)))
                || name.starts_with('@')
                || self.may_be_made(Namespace::Node, name.trim_start_matches('%'))
        };
        let replaced = |position: usize, name: String| {
            let mut names = names.clone();
            names[position] = &name;
            format!("{start}{}", names.join("/"))
        };
        if **from == Route::Window && self.top_scenes(names[0]).is_none() {
            let meant = spelling::similar(names[0], self.top_names()).map(|name| replaced(0, name));
            let message = format!("no autoload and no scene's root is called `{}`", names[0]);
            let found =
                mention.finding(Code::UnknownNode, message, "add it to the project's autoloads");
            return (!matches!(names[0], "" | "." | "..") && !is_excused(0))
                .then(|| found.meaning(meant));
        }

        let reach = self.reach(mention.class, &route);
        let miss = reach.miss.as_ref().filter(|_| reach.spots.is_empty() && !reach.is_open)?;
        let Miss { from: origin, at, position } = miss;
        let name = *names.get(*position)?;
        let elsewhere = self.namesake(miss, names.last()?.trim_start_matches('%'));
        if is_excused(*position) || script.moves_nodes && elsewhere.is_some() {
            return None;
        }
        let (holder, scene) = (self.files.node_name(at), self.scene_name(at));
        let (message, siblings) = match name.starts_with('%') {
            true => (
                format!("`{holder}` finds no node with the unique name `{name}` in {scene}"),
                self.files.unique_names(at),
            ),
            false => (
                format!("`{holder}` has no child `{name}` in {scene}"),
                self.files.child_names(at).into_iter().map(str::to_owned).collect(),
            ),
        };
        let elsewhere =
            elsewhere.filter(|_| **from != Route::Window).map(|path| origin.path_to(path));
        let meant = spelling::misspelled(name, &siblings).map(|name| replaced(*position, name));
        let meant = meant
            .or(elsewhere)
            .or_else(|| Some(replaced(*position, spelling::similar(name, &siblings)?)));
        let hint = spelling::choices(
            &siblings,
            "add the node, or use `get_node_or_null` if it may be absent",
        );
        Some(mention.finding(Code::UnknownNode, message, &hint).meaning(meant))
    }

    /// The path of a node of this name, anywhere in the scene of a miss.
    fn namesake(&self, miss: &Miss, name: &str) -> Option<&str> {
        self.files.documents[miss.from.scene].first_named.get(name).map(String::as_str)
    }

    pub(crate) fn scene_name(&self, spot: &Spot) -> String {
        self.program.settings.resource_path(&self.files.documents[spot.scene].path)
    }

    fn judge_cast(&self, cast: &Cast) -> Option<Finding> {
        let reach = self.reach(cast.class, &cast.route);
        let fits = |shape: Shape| self.can_be(shape, &cast.target);
        if reach.spots.iter().any(|spot| fits(self.node_shape(spot))) {
            return None;
        }
        let shapes = self.shapes(cast.class, &cast.route);
        let shape = *shapes.first().filter(|_| !shapes.iter().copied().any(fits))?;
        let node = match (reach.spots.first(), &cast.route) {
            (Some(spot), _) => {
                format!("`{}` in {}", self.files.node_name(spot), self.scene_name(spot))
            }
            (None, _) => "this autoload".to_owned(),
        };
        let (wanted, is) = (self.type_name(&cast.target), self.shape_name(shape));
        let has_name = !is.starts_with("res://");
        let is = if has_name { &is } else { shape.class };
        let message = format!("{node} is of the class `{is}`, and no `{wanted}`");
        let written = if let Route::Path(_, path) = &cast.route { path } else { "" };
        Some(Finding::new(
            Code::NodeClass,
            cast.span,
            written,
            message,
            &format!("did you mean `{is}`?"),
        ))
    }

    fn judge_global(&self, mention: &Mention) -> Option<Finding> {
        let (name, settings) = (mention.text.as_str(), self.program.settings);
        let is_action = mention.namespace == Namespace::Action;
        let is_declared = match is_action {
            true => {
                settings.input_actions.contains(name) || super::choices::is_built_in_action(name)
            }
            false => self.files.groups.contains(name),
        };
        if is_declared || !self.files.has_settings || self.may_be_made(mention.namespace, name) {
            return None;
        }
        let names = self.global_names(mention.namespace, Some(name));
        let is_unsure = self.has_unseen_code() || !is_action && self.files.has_unread_scenes;
        if is_unsure && spelling::misspelled(name, &names).is_none() {
            return None;
        }
        let found = match is_action {
            true => mention.finding(
                Code::UnknownAction,
                format!("the project has no input action `{name}`"),
                "add it under Project Settings, Input Map",
            ),
            false => mention.finding(
                Code::UnknownGroup,
                format!("no scene and no script puts a node in the group `{name}`"),
                &spelling::choices(&names, "add a node to it, or declare it as a global group"),
            ),
        };
        Some(found.meaning(spelling::similar(name, &names)))
    }

    fn judge_animation(&self, mention: &Mention, script: &Mentions) -> Option<Finding> {
        let (name, reach) = (mention.text.as_str(), self.reach(mention.class, &mention.route));
        let spots = reach.known().filter(|_| name != "[stop]")?;
        let everywhere =
            spots.iter().flat_map(|spot| self.files.surroundings(spot).into_iter().skip(1));
        let mut names = Vec::new();
        for spot in spots.iter().cloned().chain(everywhere) {
            let known = self.files.animations(&spot)?;
            if known.iter().any(|animation| animation.name == name) {
                return None;
            }
            if names.is_empty() {
                names.extend(known.into_iter().map(|animation| animation.name));
            }
        }
        let may_be_it = |route| {
            let other = self.reach(mention.class, route);
            other.known().is_none_or(|others| others.contains(&spots[0]))
        };
        if script.reanimated.iter().any(may_be_it) {
            return None;
        }
        let (node, scene) = (self.files.node_name(&spots[0]), self.scene_name(&spots[0]));
        names.retain(|name| name != "RESET");
        let message = format!("`{node}` has no animation `{name}` in {scene}");
        let found = mention.finding(
            Code::UnknownAnimation,
            message,
            &spelling::choices(&names, "add it there"),
        );
        (!self.may_be_made(Namespace::Animation, name))
            .then(|| found.meaning(spelling::similar(name, &names)))
    }

    /// The file from whose folder a relative path starts.
    pub(crate) fn path_origin(&self, mention: &Mention) -> String {
        match mention.manner {
            Manner::Preloaded => self.program.file_of(mention.class).script.to_owned(),
            _ => paths::child(&self.program.settings.godot_dir, "project.godot"),
        }
    }

    fn judge_file(&self, mention: &Mention) -> Option<Finding> {
        let found = self.judge_path(&self.path_origin(mention), &mention.text, mention.span)?;
        let path = mention.text.as_str();
        let is_meant_to_exist = match mention.manner {
            Manner::Preloaded => return Some(found),
            Manner::Indirect => false,
            // It may be an example, or the place where something will be written.
            Manner::Kept => {
                found.meant.is_some()
                    || path.starts_with("uid://")
                    || ![".gd", ".tres", ".res", ".png"].iter().any(|ending| path.ends_with(ending))
                    || self.run_time().needed.contains(path)
            }
            _ => true,
        };
        let is_made =
            found.diagnostic.code != Code::PathCase && self.may_be_made(Namespace::File, path);
        (is_meant_to_exist && !is_made).then_some(found)
    }
}
