//! The editor's breakpoints, and the lines of scripts that they stand for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::Program;
use crate::link::{Frame, Spot};
use crate::outline::{Part, Point};

pub struct Breakpoint {
    pub id: u64,
    pub condition: Option<String>,
    /// What to show in the place of stopping.
    pub message: Option<String>,
    wanted: usize,
    /// The line that the editor shows it at, or why it has none.
    pub line: Result<usize, &'static str>,
    points: Vec<(String, Point)>,
}

impl Breakpoint {
    fn place(&mut self, file: &Path, program: Option<&Program>) {
        let find = || {
            let program = program.ok_or("the project has not been built")?;
            let (script, is_source) =
                program.script_at(file).ok_or("this file is no script of the game")?;
            let outline = program.outline(script).ok_or("this script has a syntax error")?;
            let generated = || outline.lines.range((self.wanted, Part::Head)..).next();
            let (line, points) = match is_source {
                true => outline.breakpoint(self.wanted),
                false => generated().map(|(point, _)| (point.0, vec![*point])),
            }
            .ok_or("no code runs at or below this line")?;
            Ok((line, points.into_iter().map(|point| (script.to_owned(), point)).collect()))
        };
        (self.line, self.points) = match find() {
            Ok((line, points)) => (Ok(line), points),
            Err(reason) => (Err(reason), Vec::new()),
        };
    }
}

#[derive(Default)]
pub struct Breakpoints {
    files: BTreeMap<PathBuf, Vec<Breakpoint>>,
    last_id: u64,
}

impl Breakpoints {
    /// Replaces those of one file. Each is wanted at a line that counts from 1.
    pub fn set(
        &mut self,
        file: PathBuf,
        wanted: impl Iterator<Item = (usize, dapts::SourceBreakpoint)>,
        program: Option<&Program>,
    ) -> &[Breakpoint] {
        let stated = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let make = |(wanted, request): (usize, dapts::SourceBreakpoint)| {
            self.last_id += 1;
            let mut breakpoint = Breakpoint {
                id: self.last_id,
                condition: stated(request.condition),
                message: stated(request.log_message),
                wanted,
                line: Ok(wanted),
                points: Vec::new(),
            };
            breakpoint.place(&file, program);
            breakpoint
        };
        let made = wanted.map(make).collect();
        let own = self.files.entry(file).or_default();
        *own = made;
        own
    }

    /// Places all of them in another program, and returns those that the editor must move.
    pub fn move_to(&mut self, program: &Program) -> Vec<&Breakpoint> {
        let mut moved = Vec::new();
        for (file, breakpoints) in &mut self.files {
            for breakpoint in breakpoints {
                let before = breakpoint.line;
                breakpoint.place(file, Some(program));
                moved.extend((breakpoint.line != before).then_some(&*breakpoint));
            }
        }
        moved
    }

    pub fn spots(&self) -> BTreeSet<Spot> {
        let points = self.files.values().flatten().flat_map(|breakpoint| &breakpoint.points);
        points.map(|(script, (line, _))| (script.clone(), *line)).collect()
    }

    pub fn at(&self, frame: &Frame) -> impl Iterator<Item = &Breakpoint> {
        let part = frame.part;
        let [here, body] =
            [part, Part::Body].map(|part| (frame.script.clone(), (frame.line, part)));
        self.files.values().flatten().filter(
            move |Breakpoint { points, condition, message, .. }| {
                // On a loop of one line, these are about its variable, which the head does not have.
                let is_of_body =
                    (condition.is_some() || message.is_some()) && points.contains(&body);
                points.contains(&here) && (part != Part::Head || !is_of_body)
            },
        )
    }
}
