//! A project at one moment, and the questions that share its analysis.

use std::fmt;
use std::sync::Mutex;

use crate::analysis::{Analysis, Store};
use crate::sources::{self, Source};
use crate::{
    Checks, Declaration, Diagnostic, Output, Project, build, check, declarations, threads, typings,
};

self_cell::self_cell! {
    struct Analyzed {
        owner: Store,
        #[not_covariant]
        dependent: Analysis,
    }
}

/// A [`Project`] as it was at one moment, which keeps what it works out.
///
/// Its classes are indexed once and each file is converted once, however many questions are asked,
/// from however many threads. The answers are those of the project's methods of the same names.
///
/// ```
/// let mut project = gdts::Project::new();
/// project.add("ts/door.ts", "export class Door extends Node {\n  locked = true;\n}\n")?;
///
/// let mut snapshot = project.snapshot();
/// assert_eq!(snapshot.build()[0].path, "door.gd");
/// assert!(snapshot.check(gdts::Checks::Errors).is_empty());
///
/// project.remove("ts/door.ts");
/// assert_eq!(snapshot.build().len(), 1);
/// snapshot.update(&project);
/// assert_eq!(snapshot.build().len(), 0);
/// # Ok::<(), gdts::Error>(())
/// ```
pub struct Snapshot {
    analyzed: Option<Analyzed>,
    /// Freeing a large analysis would delay the next answer, so it is kept until that is given.
    outdated: Mutex<Option<Analyzed>>,
}

impl Snapshot {
    pub(crate) fn of(project: &Project) -> Self {
        threads::run(|| Self::new(project.clone(), sources::read(project, &|_| false)))
    }

    fn new(project: Project, sources: Vec<Source>) -> Self {
        let analyzed = Analyzed::new(Store::new(project, sources), |store| Analysis::new(store));
        Self { analyzed: Some(analyzed), outdated: Mutex::default() }
    }

    pub(crate) fn ask<T: Default + Send>(&self, question: impl FnOnce(&Analysis) -> T + Send) -> T {
        let answer = |analyzed: &Analyzed| analyzed.with_dependent(|_, known| question(known));
        threads::run(|| {
            let answer = self.analyzed.as_ref().map(answer).unwrap_or_default();
            if let Some(outdated) =
                self.outdated.lock().ok().and_then(|mut outdated| outdated.take())
            {
                rayon::spawn(|| drop(outdated));
            }
            answer
        })
    }

    /// Moves on to the present state of a project.
    ///
    /// Only the files that differ are parsed. If nothing that a conversion reads has changed, as
    /// after a build's outputs were added, all else is kept too.
    pub fn update(&mut self, project: &Project) {
        let mut project = project.clone();
        threads::run(|| {
            let Some(analyzed) = &mut self.analyzed else { return };
            project.reuse(&analyzed.borrow_owner().project);
            let sources = sources::read(&project, &|_| false);
            if analyzed.borrow_owner().is_of(&project, &sources) {
                analyzed.with_dependent_mut(|_, analysis| analysis.progress = project.progress);
            } else {
                let outdated = Mutex::new(self.analyzed.take());
                *self = Self::new(project, sources);
                self.outdated = outdated;
            }
        })
    }

    /// As [`Project::build`].
    pub fn build(&self) -> Vec<Output> {
        self.build_where(|_| true)
    }

    /// As [`Project::build_where`].
    pub fn build_where(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<Output> {
        self.ask(|analysis| build::outputs(analysis, &is_wanted))
    }

    /// What the script of the TypeScript file at `path` declares, but for its classes and enums.
    pub fn declarations(&self, path: &str) -> Vec<Declaration> {
        self.ask(|analysis| declarations::declarations(analysis, path))
    }

    /// As [`Project::check`].
    pub fn check(&self, checks: Checks) -> Vec<Diagnostic> {
        self.ask(|analysis| check::check(analysis, checks))
    }

    /// As [`Project::typings`].
    pub fn typings(&self) -> Vec<Output> {
        self.ask(typings::typings)
    }
}

/// That of an empty project, for [`Snapshot::update`] to move on from.
impl Default for Snapshot {
    fn default() -> Self {
        Self::new(Project::new(), Vec::new())
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Snapshot").finish_non_exhaustive()
    }
}

/// Dropping a deep tree recurses too, and the caller's stack may be small. Only this empties one.
impl Drop for Snapshot {
    fn drop(&mut self) {
        threads::run(|| (self.analyzed, self.outdated) = Default::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOOR: &str = "export class Door extends Node {\n  locked = true;\n}\n";

    fn has_converted(snapshot: &Snapshot) -> bool {
        snapshot.ask(|analysis| analysis.store.lowered.iter().any(|file| file.get().is_some()))
    }

    #[test]
    fn an_update_keeps_the_analysis_until_something_that_it_read_changes() {
        let mut project = Project::new();
        project.add("ts/door.ts", DOOR).unwrap();
        let mut snapshot = project.snapshot();
        project.add_output(&snapshot.build()[0]).unwrap();
        snapshot.update(&project);
        assert!(has_converted(&snapshot));

        let changes: [fn(&mut Project); 6] = [
            |project| project.add("ts/door.ts", &DOOR.replace("true", "false")).unwrap(),
            |project| project.add("key.gd", "extends Node\n").unwrap(),
            |project| project.add("key.png", "").unwrap(),
            |project| assert!(project.remove("key.png")),
            |project| project.set_style(crate::Style::Idiomatic),
            |project| project.set_target(crate::Target::REDOT),
        ];
        for (number, change) in changes.into_iter().enumerate() {
            change(&mut project);
            snapshot.update(&project);
            assert!(!has_converted(&snapshot), "change {number}");
            assert_eq!(snapshot.build()[0].text, project.build()[0].text);
        }
    }
}
