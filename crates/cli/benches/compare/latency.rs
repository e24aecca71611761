//! How long a person waits for one file.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::Result;
use crate::measure::{cost, gdts, median, medians};
use crate::projects::files;

const PATIENCE: Duration = Duration::from_secs(60);

const HEAD: &str = "): void {\n";

/// The text and the path of the TypeScript file of median size among those with a method.
fn typical_source(project: &Path) -> Option<(String, PathBuf)> {
    let mut sources: Vec<_> = files(project, "ts")
        .into_iter()
        .filter_map(|file| Some((fs::read_to_string(&file).ok()?, file)))
        .collect();
    sources.retain(|(text, _)| text.contains(HEAD));
    sources.sort_by_key(|(text, _)| text.len());
    let middle = sources.len() / 2;
    sources.into_iter().nth(middle)
}

/// With one more statement in a method's body.
fn edited(text: &str, statement: &str) -> String {
    text.replacen(HEAD, &format!("{HEAD}{statement};\n"), 1)
}

/// What follows an edit of a method's body, in each command that a person runs again and again.
pub fn watch(project: &Path, runs: u8) -> Result {
    let Some((text, file)) = typical_source(project) else { return Ok(()) };
    watcher(project, &text, &file, runs)?;
    server(project, &text, &file, runs)?;
    check(project, &text, &file, runs)
}

fn watcher(project: &Path, text: &str, file: &Path, runs: u8) -> Result {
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
        fs::write(file, edited(text, &call))?;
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

/// After a pause, a key meets the checks against scenes, which have begun in it.
fn server(project: &Path, text: &str, file: &Path, runs: u8) -> Result {
    let mut server =
        gdts(project, &["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) =
        server.stdin.take().zip(server.stdout.take()).ok_or("the server has no pipes")?;
    let (mut output, uri) = (BufReader::new(output), format!("file://{}", file.display()));
    Message::from(Request::new(0.into(), "initialize".into(), json!({}))).write(&mut input)?;
    let mut version = 0;
    let mut key = |pause: u64| -> Result<f64> {
        std::thread::sleep(Duration::from_millis(pause));
        version += 1;
        let change = json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "text": edited(text, &format!("print({version})")) }],
        });
        let start = Instant::now();
        Message::from(Notification::new("textDocument/didChange".into(), change))
            .write(&mut input)?;
        loop {
            let sent = json!(Message::read(&mut output)?.ok_or("the server stopped")?);
            if sent["params"]["version"] == version {
                return Ok(start.elapsed().as_secs_f64());
            }
        }
    };
    key(0)?;
    for (label, pause) in
        [("lsp, from a key to diagnostics", 100), ("lsp, the same after a pause", 400)]
    {
        let waits: Vec<_> = (0..runs).map(|_| key(pause)).collect::<Result<_>>()?;
        println!("{label:33} {:6.1} ms", median(waits) * 1e3);
    }
    server.kill().and_then(|()| server.wait())?;
    Ok(())
}

fn check(project: &Path, text: &str, file: &Path, runs: u8) -> Result {
    let mut command = gdts(project, &["check"]);
    command.env("GODOT_PATH", gdts_roundtrip::godot::path());
    command.env("TSC_PATH", gdts_roundtrip::tsc::path("7"));
    println!("check, the first time             {}", cost(&mut command)?);
    let mut round = 0;
    let [again] = medians(runs, || {
        round += 1;
        fs::write(file, edited(text, &format!("print({round})")))?;
        Ok([cost(&mut command)?])
    })?;
    println!("check, after an edit              {again}");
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
