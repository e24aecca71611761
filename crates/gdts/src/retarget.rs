//! GDScript to the GDScript of the project's target.

use gdts_sema::Language;

use crate::analysis::{Analysis, Store};
use crate::{Output, Project};

pub fn retarget(project: &Project, script: &str) -> Output {
    let store = Store::read(project, &|path| path == script);
    let file = store
        .sources
        .iter()
        .position(|source| source.script == script && source.language == Language::GdScript);
    let output = file.map(|file| {
        let analysis = Analysis::new(&store);
        let scripts = analysis.scripts();
        let (printed, problems) = scripts.convert(scripts.compilation(Some(file)).as_ref(), file);
        store.sources[file].output(printed, problems)
    });
    Output { source: script.to_owned(), path: script.to_owned(), ..output.unwrap_or_default() }
}
