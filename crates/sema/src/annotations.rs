//! The meaning of a written type.

use std::sync::Arc;

use gdts_core_ir::{Alias, Expression, ExpressionKind, Name, Type, TypeKind};

use crate::body::Analyzer;
use crate::ty::Folded;
use crate::{Fact, FileId, Language, Place, Signature, Structure, Symbol, Ty};

/// How often an alias may be unfolded inside itself.
const RECURSION: usize = 2;
/// For one written type. Aliases that each name several others would take exponential time.
const MOST_UNFOLDINGS: usize = 5_000;

impl<'a> Analyzer<'_, 'a> {
    pub fn resolve(&mut self, written: &Type) -> Ty {
        let mut symbol = Symbol::Unresolved;
        let ty = match &written.kind {
            TypeKind::Named { path, arguments } => {
                let arguments = self.resolve_all(arguments);
                let ty;
                (symbol, ty) = self.named(path, arguments);
                ty
            }
            TypeKind::Void => Ty::Void,
            TypeKind::Any | TypeKind::OfValue => Ty::Variant,
            TypeKind::Null => Ty::Null,
            TypeKind::Nullable(present) => Ty::union([self.resolve(present), Ty::Null]),
            TypeKind::Number => Ty::Number,
            TypeKind::NumberLiteral => Ty::INT,
            TypeKind::Union(parts) => Ty::union(self.resolve_all(parts)),
            TypeKind::Tuple(parts) => Ty::Tuple(self.resolve_all(parts).into()),
            TypeKind::Predicate(..) => Ty::BOOL,
            TypeKind::Structure { properties, rest, tags } => {
                let properties = properties
                    .iter()
                    .map(|(name, written)| (name.clone(), self.resolve(written)))
                    .collect();
                let rest = rest.as_ref().map(|rest| self.resolve(rest));
                Ty::Structure(Arc::new(Structure {
                    properties,
                    rest,
                    tags: tags.clone(),
                    class: None,
                }))
            }
            TypeKind::Intersection(parts) => intersection(self.resolve_all(parts)),
            TypeKind::Function { parameters: None, returns } => Ty::function(self.resolve(returns)),
            TypeKind::Function { parameters: Some(parameters), returns } => {
                let signature =
                    Signature::fixed(self.resolve_all(parameters), self.resolve(returns));
                Ty::Function(Arc::new(Signature { is_callback: true, ..signature }))
            }
            TypeKind::Promise(inner) => Ty::Promise(Arc::new(self.resolve(inner))),
            TypeKind::Erased(inner) | TypeKind::Coerced(inner) | TypeKind::Loosened(inner) => {
                self.resolve(inner)
            }
            TypeKind::Query(path) => match path.split_first() {
                Some((first, rest)) if first == "this" => {
                    let this = self.infer(&Expression::new(ExpressionKind::This, written.span));
                    self.program.follow(this, rest)
                }
                _ => self.infer(&Expression::path(path, written.span)),
            },
            TypeKind::Indexed(parts) => match (self.resolve(&parts.0), &parts.1) {
                (owner, Some(key)) => self.program.access(&owner, key, false).1,
                (owner @ (Ty::Array(_) | Ty::Tuple(_)), None) => {
                    self.program.element(&owner.erased())
                }
                (Ty::Structure(structure), None) => structure.values(),
                _ => Ty::Unknown,
            },
            TypeKind::Parameter(name, bound) => {
                let bound = bound.as_ref().map_or(Ty::Unknown, |bound| self.resolve(bound));
                Ty::Parameter(name.clone().into(), Arc::new(bound))
            }
            TypeKind::Unknown | TypeKind::Opaque => Ty::Unknown,
        };
        self.facts.record(
            written.id,
            Fact { ty: ty.clone(), symbol, place: self.place, ..Fact::default() },
        );
        ty
    }

    fn resolve_all(&mut self, parts: &[Type]) -> Vec<Ty> {
        parts.iter().map(|part| self.resolve(part)).collect()
    }

    fn named(&mut self, path: &[Name], arguments: Vec<Ty>) -> (Symbol, Ty) {
        let Some((first, rest)) = path.split_first() else { return Default::default() };
        let is_typescript = self.language == Language::TypeScript;
        if let Some((alias, given)) = self.unfolding.last()
            && let Some(position) = alias.parameters.iter().position(|parameter| parameter == first)
        {
            return (Symbol::Unresolved, given.get(position).cloned().unwrap_or(Ty::Unknown));
        }
        if is_typescript && first == "Void" {
            return (Symbol::Unresolved, Ty::Void);
        }
        if let Some((file, meaning)) = path
            .last()
            .filter(|_| is_typescript)
            .and_then(|last| self.alias(first, last).or_else(|| self.string_enum(first)))
        {
            return (Symbol::Unresolved, self.unfold(file, meaning, arguments));
        }
        // A local constant can name a class.
        let local = self
            .facts
            .local(self.place, first)
            .filter(|local| matches!(self.facts.get(*local).ty, Ty::Meta(_)));
        let symbol = local.map_or_else(
            || self.program.lookup_type(self.language, self.place, first),
            Symbol::Local,
        );
        if let Some(builtin) =
            self.library_type(first, &arguments).filter(|_| symbol == Symbol::Unresolved)
        {
            return builtin;
        }
        let root = match symbol {
            Symbol::Local(local) => self.facts.get(local).ty.clone(),
            Symbol::EngineClass(class) if rest.is_empty() && arguments.is_empty() => {
                return (symbol, self.program.instance(class));
            }
            Symbol::Class(class) if rest.is_empty() => {
                return (symbol, Ty::applied(class, arguments));
            }
            _ => self.program.symbol_as_class(symbol),
        };
        let ty = match (self.program.follow(root, rest), arguments.as_slice()) {
            (Ty::Meta(instance), [element]) if matches!(*instance, Ty::Array(_)) => {
                Ty::array(element.clone())
            }
            (Ty::Meta(instance), [key, value]) if matches!(*instance, Ty::Dictionary(_)) => {
                Ty::Dictionary(Arc::new([key.clone(), value.clone()]))
            }
            (Ty::Meta(instance), _) => match *instance {
                Ty::Script(class) => Ty::applied(class, arguments),
                _ => (*instance).clone(),
            },
            // One value of an enum, as a type.
            (value @ Ty::Enum(_), _) if is_typescript && !rest.is_empty() => value,
            _ if is_typescript && symbol == Symbol::Unresolved => Ty::Unknown,
            _ => Ty::Foreign,
        };
        (symbol, ty)
    }

    /// The interface or alias that a path from `first` to `last` names, and the file that has it.
    pub fn alias(&self, first: &Name, last: &Name) -> Option<(FileId, &'a Alias)> {
        let program = self.program;
        let own = program.class(self.place.class).file;
        if !program.alias_names.contains(last.as_str())
            || program.file(own).module.externals.contains(first)
        {
            return None;
        }
        let found = |file: FileId, name: &str| Some((file, program.file(file).module.alias(name)?));
        match program.file(own).module.imports.iter().find(|import| import.local_name() == first) {
            Some(import) => program
                .imported(own, import)
                .and_then(|(file, name)| found(file, if first == last { &name } else { last })),
            None => found(own, last)
                .or_else(|| program.declaration_files().iter().find_map(|file| found(*file, last))),
        }
    }

    /// The type of a value, with what is folded at its top unfolded once more.
    pub fn unfolded(&mut self, ty: Ty) -> Ty {
        if !self.unfolding.is_empty()
            || !ty.parts().iter().any(|part| matches!(part, Ty::Folded(..)))
        {
            return ty;
        }
        let open = |part: &Ty| match part {
            Ty::Folded(folded) => {
                let Folded { file, name, arguments } = &**folded;
                let alias = self.program.file(*file).module.alias(name);
                alias.map_or(Ty::Unknown, |alias| self.unfold(*file, alias, arguments.to_vec()))
            }
            _ => part.clone(),
        };

        Ty::union(ty.parts().iter().map(open))
    }

    fn unfold(&mut self, file: FileId, alias: &'a Alias, arguments: Vec<Ty>) -> Ty {
        self.unfoldings = if self.unfolding.is_empty() { 0 } else { self.unfoldings + 1 };
        if self.unfoldings > MOST_UNFOLDINGS || self.unfolding.len() > 8 {
            return Ty::Unknown;
        }
        if self.unfolding.iter().filter(|(open, _)| std::ptr::eq(*open, alias)).count() >= RECURSION
        {
            return Ty::Folded(Arc::new(Folded { file, name: alias.name.clone(), arguments }));
        }
        let inside =
            Place { class: self.program.file_class(file), in_namespace: true, ..Place::default() };
        let outside = std::mem::replace(&mut self.place, inside);
        self.unfolding.push((alias, arguments));
        let ty = self.resolve(&alias.meaning);
        self.unfolding.pop();
        self.place = outside;
        ty
    }
}

fn intersection(parts: Vec<Ty>) -> Ty {
    let mut merged = Structure::default();
    for part in parts {
        match part {
            Ty::Structure(structure) => {
                merged.properties.extend(structure.properties.iter().cloned());
                merged.tags.extend(structure.tags.iter().cloned());
                merged.rest = merged.rest.or(structure.rest.clone());
                merged.class = merged.class.or(structure.class.clone());
            }
            class if class.erased().is_class() => merged.class = Some(class),
            // A number or a string with a brand.
            other => return other,
        }
    }
    match merged.class {
        Some(class) if merged.properties.is_empty() => class,
        _ => Ty::Structure(Arc::new(merged)),
    }
}
