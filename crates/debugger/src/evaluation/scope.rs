//! What a bare name stands for at a stop.

use super::{Evaluator, Operand, library, word};
use crate::Result;
use crate::display::{self, summary};
use crate::inspection::{Variable, is_static};
use crate::outline::{Kind, Member};
use crate::variant::Value;

impl Evaluator<'_, '_> {
    pub(super) fn script(&self) -> Result<String> {
        let frame = self.inspector.stop.stack.get(self.frame).ok_or("no function is running")?;
        Ok(frame.script.clone())
    }

    /// The script and the path in it of a name from the top of the file, or from one that it imports.
    pub(super) fn file_level(&self, name: &str, fits: fn(&Member) -> bool) -> Option<String> {
        let (own, program) = (self.script().ok()?, self.inspector.program);
        let imports = program.outline(&own)?.imports.clone();
        // What is imported from a global class is written as that class's member.
        let (text, access) = (program.text(&own)?, format!(".{name}"));
        let classes = text.match_indices(&access).filter_map(|(end, _)| {
            let word = text[..end].rsplit(|it: char| !it.is_alphanumeric() && it != '_').next()?;
            program.class(Some(word).filter(|word| word.starts_with(char::is_uppercase))?)
        });
        let others = imports.into_iter().chain(classes.map(str::to_owned));
        std::iter::once(own.clone()).chain(others).find_map(|script| {
            let outline = program.outline(&script)?;
            let is_named = |member: &&Member| member.shown == name && member.owner.is_empty();
            let member = outline.members.iter().filter(is_named).find(|member| fits(member))?;
            Some(format!("{}.{}", display::literal(&Value::Resource(script.into()))?, member.name))
        })
    }

    /// The script whose class has this name in the TypeScript.
    fn class(&self, name: &str) -> Option<String> {
        let (own, program) = (self.script().ok()?, self.inspector.program);
        let source = program.project().text(program.source(&own)?)?;
        let is_own = name.starts_with('_') && source.contains(&format!("class {name} "));
        if is_own { Some(own) } else { program.class(name).map(str::to_owned) }
    }

    pub(super) fn name(&mut self, name: &str) -> Result<Operand> {
        let variables = self.inspector.variables(self.frame)?;
        let find = |list: &[Variable]| {
            let Variable { value, path, .. } = list.iter().find(|it| it.name == name)?.clone();
            Some(Operand { value, path, is_skipped: false })
        };
        let is_script =
            self.inspector.program.source(&self.script()?).is_none_or(|it| !it.ends_with(".ts"));
        let field = || find(&variables.fields).filter(|_| is_script);
        if let Some(found) = find(&variables.locals).or_else(field) {
            return Ok(found);
        }
        if let Some(path) = self.file_level(name, |it| is_static(it) || it.kind == Kind::Class) {
            return self.read(path);
        }
        let known = match (name, variables.this) {
            ("self", Some(id)) if is_script => Some(Value::Object(id)),
            _ => library::constant(name),
        };
        let known = known.or_else(|| Some(Value::Resource(self.class(name)?.into())));
        match find(&variables.globals).or(known.map(Operand::from)) {
            Some(found) => Ok(found),
            // It may be one of the engine's singletons.
            None => {
                let is_class = name.starts_with(char::is_uppercase) && !name.contains('_');
                let singleton = is_class.then(|| self.read(word(name)?.to_owned()));
                singleton
                    .and_then(Result::ok)
                    .ok_or_else(|| format!("`{name}` is not defined here"))
            }
        }
    }

    pub(super) fn read(&mut self, path: String) -> Result<Operand> {
        let value = self.inspector.evaluate(Some(self.frame), &path)?;
        Ok(Operand { value, path: Some(path), is_skipped: false })
    }

    /// Godot knows the locals' names only in a frame with a `this`.
    pub(super) fn spell(&mut self, operand: &Operand) -> Result<String> {
        let has_names = self.inspector.variables(self.frame)?.this.is_some();
        let path = operand.path.clone().filter(|_| has_names);
        let spelled = path.or_else(|| display::literal(&operand.value));
        spelled.ok_or_else(|| format!("{} cannot be passed on here", summary(&operand.value)))
    }
}
