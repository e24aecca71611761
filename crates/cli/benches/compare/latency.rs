//! How long a person waits for one file.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Result;
use crate::measure::{cost, gdts, median, medians};
use crate::projects::files;

const PATIENCE: Duration = Duration::from_secs(60);

/// From saving a method's body, in the file of median size that has one, to the written script.
pub fn watch(project: &Path, runs: u8) -> Result {
    const HEAD: &str = "): void {\n";
    let mut sources: Vec<_> = files(project, "ts")
        .into_iter()
        .filter_map(|file| Some((fs::read_to_string(&file).ok()?, file)))
        .collect();
    sources.retain(|(text, _)| text.contains(HEAD));
    sources.sort_by_key(|(text, _)| text.len());
    let Some((text, file)) = sources.get(sources.len() / 2) else { return Ok(()) };
    let script = project.join(file.strip_prefix(project.join("ts"))?).with_extension("gd");

    let mut watcher = gdts(project, &["watch"]).stderr(Stdio::piped()).spawn()?;
    let mut lines =
        BufReader::new(watcher.stderr.take().ok_or("the watcher has no output")?).lines();
    let save = |round: u8| -> Result<f64> {
        lines
            .by_ref()
            .map_while(std::io::Result::ok)
            .find(|line| line.starts_with("Watching"))
            .ok_or("the watcher stopped")?;
        std::thread::sleep(Duration::from_millis(200));
        let (call, start) = (format!("print(\"saved {round}\")"), Instant::now());
        fs::write(file, text.replacen(HEAD, &format!("{HEAD}{call};\n"), 1))?;
        while !fs::read_to_string(&script)?.contains(&call) {
            if start.elapsed() > PATIENCE {
                return Err("the watcher did not write the script".into());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(start.elapsed().as_secs_f64())
    };
    let waits: Result<Vec<_>> = (0..runs).map(save).collect();
    watcher.kill().and_then(|()| watcher.wait())?;
    println!("watch, from a save to the script  {:6.1} ms", median(waits?) * 1e3);
    Ok(())
}

pub fn start(runs: u8) -> Result {
    let folder = tempfile::tempdir()?;
    let file = gdts_roundtrip::repository().join("examples/snake/ts/snake.ts");
    fs::copy(file, folder.path().join("snake.ts"))?;
    let [own, node] = medians(runs, || {
        Ok([
            cost(&mut gdts(folder.path(), &["to-gd", "snake.ts"]))?,
            cost(Command::new("node").args(["-e", "0"]))?,
        ])
    })?;
    println!("to-gd of a small file             {:6.1} ms", own.seconds * 1e3);
    println!("node -e 0                         {:6.1} ms", node.seconds * 1e3);
    Ok(())
}
