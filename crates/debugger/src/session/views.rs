//! What the editor shows of a stop: threads, frames, scopes and values.

use std::collections::BTreeSet;

use dapts::{EvaluateArgumentsContext, VariablesArgumentsFilter};
use serde_json::json;

use super::Session;
use crate::crowding::LAMBDA;
use crate::inspection::{Inspector, Variable, is_static};
use crate::link::{Frame, MAIN_THREAD};
use crate::variant::Value;
use crate::{Program, Result, display, evaluation};

/// Naming an object's class takes a message to the game, so the rest of a long list goes without.
const MOST_LABELS: usize = 100;

#[derive(Clone)]
enum Subject {
    /// A frame, which opens to its locals.
    Frame(usize),
    Statics(usize),
    Globals(usize),
    Value(Value),
}

/// The numbers by which the editor asks for things of stopped threads. None is used twice.
#[derive(Default)]
pub struct Handles {
    spent: usize,
    subjects: Vec<(i64, Subject)>,
}

impl Handles {
    pub fn clear(&mut self) {
        self.spent += std::mem::take(&mut self.subjects).len();
    }

    fn add(&mut self, thread: i64, subject: Subject) -> u32 {
        self.subjects.push((thread, subject));
        (self.spent + self.subjects.len()) as u32
    }

    fn get(&self, handle: u64) -> Result<(i64, Subject)> {
        let index = (handle as usize).checked_sub(self.spent + 1);
        let found = index.and_then(|index| self.subjects.get(index));
        found.cloned().ok_or_else(|| "the game has moved on".into())
    }

    fn frame(&self, handle: u64) -> Result<(i64, usize)> {
        match self.get(handle)? {
            (thread, Subject::Frame(frame)) => Ok((thread, frame)),
            _ => Err("there is no such frame".into()),
        }
    }
}

fn function_name(frame: &Frame, program: &Program) -> String {
    let outline = program.outline(&frame.script);
    let shown = |name: &str| {
        let member = outline.as_ref().and_then(|outline| outline.member(name));
        member.map_or(name, |member| &member.shown).to_owned()
    };
    let is_built = program.source(&frame.script).is_some_and(|source| source.ends_with(".ts"));
    let name = frame.function.as_str();
    let accessor = |suffix| name.strip_prefix('@')?.strip_suffix(suffix);
    match (name, accessor("_getter"), accessor("_setter")) {
        (_, Some(field), _) => format!("get {}", shown(field)),
        (_, _, Some(field)) => format!("set {}", shown(field)),
        ("@implicit_new" | "@implicit_ready" | "@static_initializer", ..) => "<fields>".into(),
        (LAMBDA, ..) if is_built => "<arrow function>".into(),
        ("_init", ..) if is_built => "constructor".into(),
        _ => shown(name),
    }
}

impl Session<'_> {
    fn inspector(&mut self, thread: i64) -> Result<Inspector<'_>> {
        let stopped = self.stops.get_mut(&thread).zip(self.program.as_ref());
        let (stop, program) = stopped.ok_or("the game is not stopped")?;
        Ok(Inspector { link: &mut self.link, program, stop })
    }

    /// Godot tells of a thread only when it stops.
    pub(super) fn threads(&self) -> serde_json::Value {
        let stepping = self.step.as_ref().map(|step| step.thread);
        let ids: BTreeSet<_> =
            self.stops.keys().copied().chain([MAIN_THREAD]).chain(stepping).collect();
        let thread = |id| dapts::Thread {
            id: id as u64,
            name: if id == MAIN_THREAD { "Main thread".into() } else { format!("Thread {id}") },
        };
        json!({ "threads": ids.into_iter().map(thread).collect::<Vec<_>>() })
    }

    pub(super) fn stack_trace(
        &mut self,
        request: &dapts::StackTraceArguments,
    ) -> Result<serde_json::Value> {
        let thread = request.thread_id as i64;
        let stopped = self.stops.get(&thread).zip(self.program.as_ref());
        let (stop, program) = stopped.ok_or("the thread is not stopped")?;
        let shown =
            || stop.stack.iter().enumerate().filter(|(_, frame)| !program.is_support(frame));
        let describe = |(index, frame): (usize, &Frame)| {
            let outline = program.outline(&frame.script);
            let (line, column) = outline.map_or((frame.line, 1), |it| it.source_of(frame.point()));
            let source = program.source_file(&frame.script).map(|file| dapts::Source {
                name: file.file_name().map(|name| name.to_string_lossy().into_owned()),
                path: Some(file.to_string_lossy().into_owned()),
                ..dapts::Source::default()
            });
            dapts::StackFrame {
                id: self.handles.add(thread, Subject::Frame(index)).into(),
                name: function_name(frame, program),
                line: (line + self.first.0).saturating_sub(1) as u32,
                column: (column + self.first.1).saturating_sub(1) as u32,
                source,
                can_restart: None,
                end_column: None,
                end_line: None,
                instruction_pointer_reference: None,
                module_id: None,
                presentation_hint: None,
            }
        };
        let levels = request.levels.filter(|levels| *levels > 0).unwrap_or(u64::MAX);
        let wanted = shown().skip(request.start_frame.unwrap_or(0) as usize).take(levels as usize);
        Ok(json!(dapts::StackTraceResponse {
            stack_frames: wanted.map(describe).collect(),
            total_frames: Some(shown().count() as u64),
        }))
    }

    pub(super) fn scopes(&mut self, request: &dapts::ScopesArguments) -> Result<serde_json::Value> {
        let (thread, frame) = self.handles.frame(request.frame_id)?;
        let mut inspector = self.inspector(thread)?;
        let has_globals = !inspector.variables(frame)?.globals.is_empty();
        let place = inspector.stop.stack.get(frame);
        let outline = place.and_then(|place| inspector.program.outline(&place.script));
        let has_statics = outline.is_some_and(|outline| outline.members.iter().any(is_static));
        let scopes = [
            ("Locals", Subject::Frame(frame), true),
            ("Statics", Subject::Statics(frame), has_statics),
            ("Autoloads", Subject::Globals(frame), has_globals),
        ];
        let scopes = scopes.into_iter().filter(|(.., exists)| *exists).map(|(name, subject, _)| {
            // Godot's evaluator, which reads the statics, first loads every global class.
            let expensive = matches!(subject, Subject::Statics(_));
            let handle = self.handles.add(thread, subject);
            json!({ "name": name, "variablesReference": handle, "expensive": expensive })
        });
        Ok(json!({ "scopes": scopes.collect::<Vec<_>>() }))
    }

    pub(super) fn variables(
        &mut self,
        request: &dapts::VariablesArguments,
    ) -> Result<serde_json::Value> {
        let (thread, subject) = self.handles.get(request.variables_reference.into())?;
        let mut inspector = self.inspector(thread)?;
        let wants_names = request.filter == Some(VariablesArgumentsFilter::Named);
        let variables = match subject {
            Subject::Frame(frame) => {
                let own = inspector.variables(frame)?;
                let place = inspector.stop.stack.get(frame);
                let source = place.and_then(|place| inspector.program.source(&place.script));
                let name =
                    if source.is_some_and(|it| it.ends_with(".ts")) { "this" } else { "self" };
                let this = own.this.map(|id| Variable::new(name, Value::Object(id)));
                own.locals.iter().cloned().chain(this).collect()
            }
            Subject::Statics(frame) => inspector.statics(frame)?,
            Subject::Globals(frame) => inspector.variables(frame)?.globals.clone(),
            Subject::Value(value) if wants_names && indexed(&value).is_some() => Vec::new(),
            Subject::Value(value) => {
                let count = request.count.filter(|count| *count > 0).unwrap_or(u64::MAX);
                inspector.children(&value, request.start.unwrap_or(0) as usize, count as usize)?
            }
        };
        Ok(json!({ "variables": self.present(thread, variables)? }))
    }

    fn present(&mut self, thread: i64, variables: Vec<Variable>) -> Result<Vec<dapts::Variable>> {
        let mut inspector = self.inspector(thread)?;
        let id = |it: &Variable| if let Value::Object(id) = it.value { Some(id) } else { None };
        // A node reports an error when another thread reads it.
        let most = if thread == MAIN_THREAD { MOST_LABELS } else { 0 };
        inspector.fetch(variables.iter().filter_map(id).take(most))?;
        let labels: Vec<_> = variables.iter().map(|it| inspector.label(&it.value)).collect();
        let present = |(Variable { name, value, .. }, label): (Variable, String)| {
            let opens = matches!(value, Value::Object(_) | Value::Resource(_) | Value::Struct(..))
                || indexed(&value).is_some_and(|count| count > 0);
            dapts::Variable {
                name,
                value: label,
                ty: Some(display::type_name(&value).to_owned()),
                indexed_variables: indexed(&value),
                variables_reference: match opens {
                    true => self.handles.add(thread, Subject::Value(value)),
                    false => 0,
                },
                declaration_location_reference: None,
                evaluate_name: None,
                memory_reference: None,
                named_variables: None,
                presentation_hint: None,
                value_location_reference: None,
            }
        };
        Ok(variables.into_iter().zip(labels).map(present).collect())
    }

    pub(super) fn evaluate(
        &mut self,
        request: &dapts::EvaluateArguments,
    ) -> Result<serde_json::Value> {
        let (thread, frame) = match request.frame_id {
            Some(handle) => self.handles.frame(handle)?,
            None => (self.stops.keys().next().copied().unwrap_or(MAIN_THREAD), 0),
        };
        let may_call = request.context != Some(EvaluateArgumentsContext::Hover);
        let inspector = &mut self.inspector(thread)?;
        let value = evaluation::evaluate(inspector, frame, &request.expression, may_call)?;
        let shown = self.present(thread, vec![Variable::new("", value)])?.pop();
        Ok(json!(shown.map(|shown| dapts::EvaluateResponse {
            result: shown.value,
            ty: shown.ty,
            variables_reference: shown.variables_reference,
            indexed_variables: shown.indexed_variables,
            ..dapts::EvaluateResponse::default()
        })))
    }
}

/// How many items or entries a container has, which the editor then asks for in pages.
fn indexed(value: &Value) -> Option<u32> {
    let count =
        if let Value::Dictionary(entries) = value { entries.len() } else { value.length()? };
    Some(count as u32)
}
