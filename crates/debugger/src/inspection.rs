//! Reads the variables and the objects of a stopped thread, under their names in the source.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::crowding::LAMBDA;
use crate::display;
use crate::link::{Frame, Link, Message};
use crate::outline::{Kind, Member, Part};
use crate::variant::{OBJECT, Value};
use crate::{Program, Result, Version};

const EVALUATES_FROM: Version = (4, 4);
/// The hint of a property whose value was left out.
const TOO_BIG: i64 = 28;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub value: Value,
    /// How Godot's evaluator reaches the value itself, and no copy of it.
    pub path: Option<String>,
}

impl Variable {
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self { name: name.into(), value, path: None }
    }
}

#[derive(Default)]
pub struct Variables {
    pub locals: Vec<Variable>,
    pub this: Option<i64>,
    /// The stored fields of `this`, by their names in the script.
    pub fields: Vec<Variable>,
    /// The autoloads.
    pub globals: Vec<Variable>,
}

#[derive(Default)]
pub struct Object {
    pub label: String,
    pub script: Option<String>,
    /// The script's fields, and then the engine's properties, by their names in Godot.
    pub properties: Vec<Variable>,
}

/// A stopped thread, and what has been read from it.
pub struct Stop {
    pub thread: i64,
    pub stack: Vec<Frame>,
    frames: BTreeMap<usize, Rc<Variables>>,
    objects: BTreeMap<i64, Rc<Object>>,
}

impl Stop {
    pub fn new(thread: i64, stack: Vec<Frame>) -> Self {
        Self { thread, stack, frames: BTreeMap::new(), objects: BTreeMap::new() }
    }
}

pub struct Inspector<'a> {
    pub link: &'a mut Link,
    pub program: &'a Program,
    pub stop: &'a mut Stop,
}

const TOO_LARGE: Value = Value::Missing("too large to show");

/// The value in a `stack_frame_var`. Older engines send no type before it.
fn sent_value(message: &Message) -> Value {
    match message.data.as_slice() {
        [_, _, Value::Int(kind), Value::Null, ..] if ![0, OBJECT].contains(kind) => TOO_LARGE,
        [_, _, _, value, ..] | [_, _, value] => value.clone(),
        _ => Value::Null,
    }
}

impl Inspector<'_> {
    pub fn variables(&mut self, frame: usize) -> Result<Rc<Variables>> {
        if let Some(known) = self.stop.frames.get(&frame) {
            return Ok(known.clone());
        }
        let place = self.stop.stack.get(frame).ok_or("no function is running")?;
        let command = ("get_stack_frame_vars", vec![Value::Int(frame as i64)]);
        let mut variables = Variables::default();
        for message in self.link.ask(self.stop.thread, &[command])? {
            let (name, value) = (message.text(0), sent_value(&message));
            let list = match (message.name.as_str(), message.data.get(1), &value) {
                ("stack_frame_var", Some(Value::Int(0)), _) => &mut variables.locals,
                ("stack_frame_var", Some(Value::Int(1)), Value::Object(id)) if name == "self" => {
                    variables.this = Some(*id);
                    continue;
                }
                ("stack_frame_var", Some(Value::Int(1)), _) => &mut variables.fields,
                ("stack_frame_var", ..) => &mut variables.globals,
                _ => continue,
            };
            list.push(Variable { path: Some(name.to_owned()), ..Variable::new(name, value) });
        }
        variables.locals = self.as_in_source(place, variables.locals);
        Ok(self.stop.frames.entry(frame).or_insert(Rc::new(variables)).clone())
    }

    /// Godot lists a block's locals before they are declared, and leaves out one that holds itself.
    fn as_in_source(&self, frame: &Frame, sent: Vec<Variable>) -> Vec<Variable> {
        let Some(outline) = self.program.outline(&frame.script) else { return sent };
        let mut shown = Vec::<Variable>::new();
        // Of several lambdas on one line, only what Godot sends tells which this is.
        let part = if frame.function == LAMBDA { Part::Arrow } else { frame.part };
        for (local, is_own) in outline.locals_at((frame.line, part)) {
            let Some(name) = &local.shown else { continue };
            let value = match sent.iter().find(|sent| sent.name == local.name) {
                Some(Variable { value, .. }) if local.is_boxed => {
                    value.item(0).unwrap_or_else(|| value.clone())
                }
                Some(sent) => sent.value.clone(),
                None if *local.scope.start() == (frame.line, Part::Body) => {
                    Value::Missing("not shown on the line that declares it")
                }
                None if is_own && frame.function != LAMBDA => {
                    Value::Missing("holds itself, or is too deep to show")
                }
                None => continue,
            };
            let path = format!("{}{}", local.name, if local.is_boxed { "[0]" } else { "" });
            shown.retain(|outer| outer.name != *name);
            shown.push(Variable { name: name.clone(), value, path: Some(path) });
        }
        shown
    }

    /// Asks for several objects at once, which takes no longer than for one.
    pub fn fetch(&mut self, ids: impl Iterator<Item = i64>) -> Result<()> {
        let ids: Vec<_> = ids.filter(|id| !self.stop.objects.contains_key(id)).collect();
        let command = |id: &i64| ("scene:inspect_object", vec![Value::Int(*id)]);
        let commands: Vec<_> = ids.iter().map(command).collect();
        if commands.is_empty() {
            return Ok(());
        }
        for Message { name, data, .. } in self.link.ask(self.stop.thread, &commands)? {
            if let ("scene:inspect_object", [Value::Int(id), class, properties, ..]) =
                (name.as_str(), data.as_slice())
            {
                let properties = properties.as_array().unwrap_or_default();
                let object = self.read_object(class.as_text().unwrap_or_default(), properties);
                self.stop.objects.insert(*id, Rc::new(object));
            }
        }
        for id in ids {
            // It has been freed, or one of its fields holds itself.
            let unread = || Rc::new(Object { label: "GodotObject".into(), ..Object::default() });
            self.stop.objects.entry(id).or_insert_with(unread);
        }
        Ok(())
    }

    fn read_object(&self, class: &str, properties: &[Value]) -> Object {
        let (mut object, mut place, mut of_engine) = (Object::default(), None, Vec::new());
        for property in properties.iter().filter_map(Value::as_array) {
            let [name, Value::Int(kind), hint, _, _, value, ..] = property else { continue };
            let value = match value {
                Value::Text(path) if *kind == OBJECT => Value::Resource(path.clone()),
                Value::Null if hint.as_int() == Some(TOO_BIG) => TOO_LARGE,
                _ => value.clone(),
            };
            match (name.as_text().unwrap_or_default(), value) {
                ("script", Value::Resource(path)) => object.script = Some(path.to_string()),
                ("Node/path", Value::Path(path)) => place = Some(path),
                (name, value) if name.starts_with("Members/") => {
                    let name = name.rsplit('/').next().unwrap_or(name);
                    object.properties.push(Variable::new(name, value));
                }
                // A property of no type is a heading in Godot's inspector.
                (name, value) if *kind != 0 && name != "script" && !name.contains('/') => {
                    of_engine.push(Variable::new(name, value));
                }
                _ => {}
            }
        }
        of_engine.retain(|other| object.properties.iter().all(|own| own.name != other.name));
        object.properties.extend(of_engine);
        let outline = object.script.as_ref().and_then(|script| self.program.outline(script));
        let class = outline.as_ref().and_then(|it| it.class_name.as_deref()).unwrap_or(class);
        object.label = place.map_or_else(|| class.to_owned(), |path| format!("{class} {path}"));
        object
    }

    pub fn object(&mut self, id: i64) -> Result<Rc<Object>> {
        self.fetch([id].into_iter())?;
        Ok(self.stop.objects.get(&id).cloned().unwrap_or_default())
    }

    /// A summary, in which an object that has been fetched has its class.
    pub fn label(&self, value: &Value) -> String {
        let object = if let Value::Object(id) = value { self.stop.objects.get(id) } else { None };
        object.map_or_else(|| display::summary(value), |object| object.label.clone())
    }

    /// What is read from the first fitting member of a script or of one that it extends.
    pub fn member<T>(&self, script: &str, read: impl Fn(&Member) -> Option<T>) -> Option<T> {
        let lineage = self.program.lineage(script);
        lineage.iter().flat_map(|(_, outline)| &outline.members).find_map(read)
    }

    /// What a value opens to, from the item `start` on.
    pub fn children(&mut self, value: &Value, start: usize, count: usize) -> Result<Vec<Variable>> {
        Ok(match value {
            Value::Array(..) | Value::Bytes(_) => {
                let item =
                    |index: usize| Some(Variable::new(index.to_string(), value.item(index)?));
                (start..start.saturating_add(count)).map_while(item).collect()
            }
            Value::Dictionary(entries) => {
                let entry = |(key, value): &(_, Value)| {
                    Variable::new(display::key_name(key), value.clone())
                };
                entries.iter().skip(start).take(count).map(entry).collect()
            }
            Value::Struct(_, fields) => {
                fields.iter().map(|(name, field)| Variable::new(*name, field.clone())).collect()
            }
            Value::Object(id) => self.properties(*id)?,
            Value::Resource(_) => {
                match self.evaluate(None, &display::literal(value).unwrap_or_default())? {
                    Value::Object(id) => self.properties(id)?,
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        })
    }

    fn properties(&mut self, id: i64) -> Result<Vec<Variable>> {
        let object = self.object(id)?;
        let own = self.stop.frames.values().find(|frame| frame.this == Some(id));
        let mut properties = match own {
            Some(own) if object.properties.is_empty() => own.fields.clone(),
            _ => object.properties.clone(),
        };
        // An inner class has no path, and most of its objects are seen from its own file.
        let script = object.script.as_ref().or(self.stop.stack.first().map(|top| &top.script));
        let lineage = script.map(|script| self.program.lineage(script)).unwrap_or_default();
        for Variable { name, .. } in &mut properties {
            if let Some(member) = lineage.iter().find_map(|(_, outline)| outline.member(name)) {
                name.clone_from(&member.shown);
            }
        }
        Ok(properties)
    }

    /// The static variables and the constants of a frame's file.
    pub fn statics(&mut self, frame: usize) -> Result<Vec<Variable>> {
        let script = self.stop.stack.get(frame).ok_or("no function is running")?.script.clone();
        let Some(outline) = self.program.outline(&script) else { return Ok(Vec::new()) };
        let class = display::literal(&Value::Resource(script.into())).unwrap_or_default();
        let members = outline.members.iter().filter(|member| is_static(member));
        let read = |member: &Member| format!("{class}.{}{}", member.owner, member.name);
        let reads: Vec<_> = members.clone().map(read).collect();
        let values = self.evaluate(None, &format!("[{}]", reads.join(", ")))?;
        let variable = |(member, value): (&Member, &Value)| {
            Variable::new(format!("{}{}", member.owner, member.shown), value.clone())
        };
        Ok(members.zip(values.as_array().unwrap_or_default()).map(variable).collect())
    }

    /// Has Godot evaluate a text. That may name the locals of `frame`, if that has a `this`.
    ///
    /// Asked to evaluate in a frame without `this`, Godot would resume the game.
    pub fn evaluate(&mut self, frame: Option<usize>, text: &str) -> Result<Value> {
        if self.link.version < EVALUATES_FROM {
            return Err("this needs Godot 4.4 or later".into());
        }
        let mut frames = frame.into_iter().chain(0..self.stop.stack.len());
        let frame =
            frames
                .find(|frame| self.variables(*frame).is_ok_and(|it| it.this.is_some()))
                .ok_or("Godot can only work this out while a method of some object is running")?;
        // A failure is `null`, which the brackets tell from a result.
        let command =
            ("evaluate", vec![Value::text(&format!("[{text}]")), Value::Int(frame as i64)]);
        let answers = self.link.ask(self.stop.thread, &[command])?;
        if let Some(nested) = answers.iter().find(|it| it.name == "debug_enter" && it.is_error()) {
            return Err(nested.text(1).to_owned());
        }
        let mut rest = answers.iter().skip_while(|message| message.name != "evaluation_return");
        match rest.next().map(sent_value).ok_or("the value holds itself, or is too deep")? {
            Value::Null => {
                // The reason follows, unless Godot has had too many errors in this second.
                let is_reason = |it: &&Message| it.name == "error" && it.text(5) == "execute";
                let reason = rest.find(is_reason).map(|error| error.text(8));
                Err(reason.unwrap_or("Godot cannot evaluate this").to_owned())
            }
            value => Ok(value.item(0).unwrap_or(value)),
        }
    }

    /// After a call, which may have changed anything.
    pub fn forget(&mut self) {
        self.stop.frames.clear();
        self.stop.objects.clear();
    }
}

pub fn is_static(member: &Member) -> bool {
    matches!(member.kind, Kind::Static | Kind::Constant)
}
