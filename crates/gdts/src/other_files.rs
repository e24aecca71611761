//! The files of a project that are not code, and what they say together.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use gdts_project::{Configuration, Settings, Target, paths, tstogd};

/// They are read only when all are there, so the order in which they come does not count.
#[derive(Clone, Debug, Default)]
pub struct OtherFiles {
    /// A text is empty where only the path counts.
    texts: Arc<BTreeMap<String, Arc<str>>>,
    settings: Arc<OnceLock<Settings>>,
    wiring: Arc<OnceLock<gdts_wiring::Files>>,
}

impl PartialEq for OtherFiles {
    fn eq(&self, other: &Self) -> bool {
        self.texts == other.texts
    }
}

impl OtherFiles {
    pub fn get(&self, path: &str) -> Option<&str> {
        self.texts.get(path).map(|text| &**text)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(String::as_str)
    }

    pub fn insert(&mut self, path: String, text: &str) {
        // A `tsconfig.json` may extend a file of any name.
        let text = if Settings::needs_text(&path) || path.ends_with(".json") { text } else { "" };
        if self.get(&path) != Some(text) {
            Arc::make_mut(&mut self.texts).insert(path, text.into());
            self.forget_settings();
        }
    }

    pub fn remove(&mut self, path: &str) -> bool {
        let is_present = self.texts.contains_key(path);
        if is_present {
            Arc::make_mut(&mut self.texts).remove(path);
            self.forget_settings();
        }
        is_present
    }

    /// For when the configuration's folders or its target change.
    pub fn forget_settings(&mut self) {
        (self.settings, self.wiring) = Default::default();
    }

    pub fn wiring(&self, configuration: &Configuration) -> &gdts_wiring::Files {
        let texts = self.texts.iter().map(|(path, text)| (path.as_str(), text));
        self.wiring.get_or_init(|| gdts_wiring::Files::read(self.settings(configuration), texts))
    }

    pub fn settings(&self, configuration: &Configuration) -> &Settings {
        self.settings.get_or_init(|| {
            let mut settings = Settings::default();
            settings.godot_dir.clone_from(&configuration.godot_dir);
            settings.home.clone_from(&configuration.home);
            settings.is_modern = configuration.dialect == gdts_project::Dialect::Modern;
            settings.has_nullable_types = configuration.target == Some(Target::Redot);
            // Of two files that claim one uid or one import, the later has it.
            let modules = paths::child(&configuration.godot_dir, tstogd::MODULES);
            let mut files: Vec<_> = self.texts.iter().collect();
            files.sort_by_cached_key(|(path, _)| {
                let is_outside = !paths::is_inside(path, &configuration.godot_dir);
                (is_outside, paths::is_inside(path, &modules), Vec::from_iter(path.split('/')))
            });
            files.into_iter().for_each(|(path, text)| settings.read(path, text));
            let texts = |path: &str| self.get(path).map(str::to_owned);
            settings.finish(self.paths(), &texts);
            settings
        })
    }
}
