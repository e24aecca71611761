//! Reports the members that a script names in strings, and that their objects lack.

use gdts_core_ir::Code;
use gdts_sema::{MemberId, Symbol, Ty};

use super::{Manner, Mention, Namespace, Route};
use crate::shape::{self, Has, Kind, Script, Shape};
use crate::{Finding, Wiring, spelling};

impl Wiring<'_> {
    /// All that the object of a mention can be.
    pub(crate) fn receivers(&self, mention: &Mention) -> Vec<Shape> {
        let found = self.shapes(mention.class, &mention.route);
        if found.is_empty() { self.typed_shapes(mention, &mention.ty) } else { found.to_vec() }
    }

    fn typed_shapes(&self, mention: &Mention, ty: &Ty) -> Vec<Shape> {
        match ty {
            Ty::Script(class) => self.shapes(mention.class, &Route::Instance(*class)).to_vec(),
            Ty::Engine(class) => vec![Shape::at_least(class.name)],
            Ty::Variant => vec![Shape::at_least("Object")],
            _ => vec![Shape::UNKNOWN],
        }
    }

    pub(super) fn judge_member(&self, mention: &Mention, kind: Kind) -> Option<Finding> {
        let mut shapes = self.receivers(mention);
        let is_path = mention.manner == Manner::Indexed;
        let names: Vec<_> = match is_path {
            true => mention.text.split(':').collect(),
            false => vec![&mention.text],
        };
        let is_dictionary = |shape: &Shape| shape.class == "Object" && shape.script == Script::Any;
        if kind == Kind::Property
            && mention.manner == Manner::Called(None)
            && shapes.iter().any(is_dictionary)
        {
            return None;
        }
        for (position, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let mut declared = Vec::new();
            for shape in &shapes {
                match self.has(*shape, kind, name) {
                    Has::Declared(symbol)
                        if !is_path && self.judge_call(mention, symbol).is_none() =>
                    {
                        return None;
                    }
                    Has::Declared(symbol) => declared.push(symbol),
                    Has::Perhaps => return None,
                    Has::No => {}
                }
            }
            let Some(symbol) = declared.first() else {
                let mut found = self.unknown_member(mention, kind, name, &shapes)?;
                let meant = found.meant.take().map(|meant| {
                    let mut names = names.clone();
                    names[position] = &meant;
                    names.join(":")
                });
                return Some(found.meaning(meant));
            };
            if !is_path {
                return self.judge_call(mention, *symbol);
            }
            let types = declared.iter().map(|symbol| match symbol {
                Symbol::Member(member) => self.program.static_member_type(*member),
                _ => self.program.symbol_type(*symbol),
            });
            shapes = match Ty::union(types) {
                Ty::Value(class) => vec![Shape { class, is_exact: true, script: Script::None }],
                Ty::Variant => return None,
                ty => self.typed_shapes(mention, &ty),
            };
        }
        None
    }

    fn unknown_member(
        &self,
        mention: &Mention,
        kind: Kind,
        name: &str,
        shapes: &[Shape],
    ) -> Option<Finding> {
        let shape = *shapes.first().filter(|_| !self.may_be_made(Namespace::Member(kind), name))?;
        let names: Vec<_> =
            shapes.iter().take(8).flat_map(|shape| self.member_names(*shape, kind)).collect();
        let is_anything = shape.script == Script::Any;
        // Plugins and other languages bring members that no script declares.
        let is_unsure = is_anything
            && (self.has_unseen_code()
                || shape.class == "Object"
                || kind == Kind::Property && !self.program.classes_declaring("_set").is_empty());
        if is_unsure && spelling::misspelled(name, &names).is_none() {
            return None;
        }
        let (holder, noun) = (self.shape_name(shape), kind.noun());
        let message = match is_anything {
            true => format!("no `{holder}` of the engine or the project has a {noun} `{name}`"),
            false => format!("`{holder}` has no {noun} `{name}`"),
        };
        let hint = format!("declare the {noun}, or give it its present name here");
        Some(
            mention
                .finding(Code::UnknownMember, message, &hint)
                .meaning(spelling::similar(name, &names)),
        )
    }

    fn judge_call(&self, mention: &Mention, symbol: Symbol) -> Option<Finding> {
        let name = &mention.text;
        let given = match mention.manner {
            Manner::Called(count) => count?,
            Manner::CalledRemotely(count) => count,
            _ => return None,
        };
        if let (Manner::CalledRemotely(_), Symbol::Member(method)) = (mention.manner, symbol)
            && !self.run_time().configures_remote_calls
            && !self.is_remote(method)
        {
            let message = format!("`{name}` has no `@rpc`, so no peer can call it");
            return Some(mention.finding(Code::UnknownMember, message, "give the method `@rpc`"));
        }
        let signature = self.parameters(symbol).filter(|signature| !signature.takes(given))?;
        let takes = shape::arguments(signature.required, signature.parameters.len());
        let message = format!("`{name}` takes {takes}, and gets {given}");
        Some(mention.finding(Code::WrongArguments, message, "pass what it declares"))
    }

    /// An override keeps the configuration of the method that it overrides.
    fn is_remote(&self, method: MemberId) -> bool {
        let info = self.program.member(method);
        let mut versions = self.program.namesakes(info.class, &info.name);
        versions.any(|version| self.has_annotation(version, "rpc"))
    }
}
