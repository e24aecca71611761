//! Type parameters, and what takes their place in one call or in one instance of a class.

use std::sync::Arc;

use gdts_core_ir::{ClassTypes, Name};

use crate::body::Analyzer;
use crate::ty::Folded;
use crate::{ClassId, Details, Language, Parent, Program, Signature, Structure, Ty};

/// The type parameters that are being inferred, each with what has been found for it.
#[derive(Default)]
pub(crate) struct Bindings(Vec<(Name, Option<Ty>)>);

impl Bindings {
    pub fn new(parameters: &[Name], given: impl IntoIterator<Item = Ty>) -> Self {
        let given = given.into_iter().map(Some).chain(std::iter::repeat(None));
        Self(parameters.iter().cloned().zip(given).collect())
    }

    pub fn is_open(&self) -> bool {
        self.0.iter().any(|(_, found)| found.is_none())
    }

    /// Learns from a value of the type `given` going into a slot.
    pub fn unify(&mut self, slot: &Ty, given: &Ty) {
        match (slot, given) {
            (Ty::Parameter(name, _), _) => {
                if let Some((_, found)) = self.0.iter_mut().find(|(own, _)| *own == **name) {
                    *found = Some(Ty::union(found.take().into_iter().chain([given.clone()])));
                }
            }
            (Ty::Union(parts), _) if *given != Ty::Null => {
                // In `T | T[]`, an array is for the second.
                let is_alike = |part: &&Ty| {
                    part.is_container() && part.built_in_name() == given.built_in_name()
                };
                match parts.iter().find(is_alike) {
                    Some(alike) => self.unify(alike, given),
                    None => parts.iter().for_each(|part| self.unify(part, &given.without_null())),
                }
            }
            (_, Ty::Union(parts)) => parts.iter().for_each(|part| self.unify(slot, part)),
            (Ty::Array(slot), Ty::Array(given))
            | (Ty::Set(slot), Ty::Set(given))
            | (Ty::Promise(slot), Ty::Promise(given))
            | (Ty::Meta(slot), Ty::Meta(given)) => self.unify(slot, given),
            (Ty::Array(_), Ty::Tuple(_)) => self.unify(slot, &given.erased()),
            (Ty::Array(element), Ty::Variant) => self.unify(element, given),
            (Ty::Dictionary(slots), Ty::Dictionary(given)) | (Ty::Map(slots), Ty::Map(given)) => {
                self.unify_all(&**slots, &**given)
            }
            (Ty::Tuple(slots), Ty::Tuple(given))
            | (Ty::Signal(slots), Ty::Signal(given))
            | (Ty::Applied(_, slots), Ty::Applied(_, given)) => self.unify_all(slots, given),
            (Ty::Function(slot), Ty::Function(given)) => self.unify(&slot.returns, &given.returns),
            (Ty::Structure(slot), Ty::Structure(given)) => {
                for (key, ty) in &given.properties {
                    slot.property(key)
                        .or(slot.rest.as_ref())
                        .into_iter()
                        .for_each(|own| self.unify(own, ty));
                }
                self.unify_all(slot.rest.as_slice(), given.rest.as_slice());
            }
            _ => {}
        }
    }

    fn unify_all(&mut self, slots: &[Ty], given: &[Ty]) {
        slots.iter().zip(given).for_each(|(slot, given)| self.unify(slot, given));
    }

    /// A parameter for which nothing was found becomes its bound.
    pub fn apply(&self, ty: &Ty) -> Ty {
        let all = |parts: &[Ty]| parts.iter().map(|part| self.apply(part)).collect::<Vec<_>>();
        let inner = |part: &Ty| Arc::new(self.apply(part));
        match ty {
            _ if self.0.is_empty() => ty.clone(),
            Ty::Parameter(name, bound) => match self.0.iter().find(|(own, _)| *own == **name) {
                Some((_, found)) => found.clone().unwrap_or_else(|| self.apply(bound)),
                None => ty.clone(),
            },
            Ty::Array(element) => Ty::Array(inner(element)),
            Ty::Set(element) => Ty::Set(inner(element)),
            Ty::Map(types) => Ty::map(self.apply(&types[0]), self.apply(&types[1])),
            Ty::Promise(result) => Ty::Promise(inner(result)),
            Ty::Meta(class) => Ty::Meta(inner(class)),
            Ty::Dictionary(types) => {
                Ty::Dictionary(Arc::new(types.each_ref().map(|part| self.apply(part))))
            }
            Ty::Tuple(parts) => Ty::Tuple(all(parts).into()),
            Ty::Signal(parts) => Ty::Signal(all(parts).into()),
            Ty::Applied(class, parts) => Ty::Applied(*class, all(parts).into()),
            Ty::Folded(folded) => {
                let Folded { file, name, arguments } = &**folded;
                Ty::Folded(Arc::new(Folded {
                    file: *file,
                    name: name.clone(),
                    arguments: all(arguments),
                }))
            }
            Ty::Union(parts) => Ty::union(all(parts)),
            Ty::Structure(structure) => Ty::Structure(Arc::new(Structure {
                properties: structure
                    .properties
                    .iter()
                    .map(|(key, ty)| (key.clone(), self.apply(ty)))
                    .collect(),
                rest: structure.rest.as_ref().map(|rest| self.apply(rest)),
                ..(**structure).clone()
            })),
            Ty::Function(signature) => Ty::Function(Arc::new(Signature {
                parameters: all(&signature.parameters),
                returns: self.apply(&signature.returns),
                details: signature.details.as_ref().map(|details| {
                    Arc::new(Details {
                        type_parameters: details.type_parameters.clone(),
                        rest: details.rest.as_ref().map(|rest| self.apply(rest)),
                        predicate: details
                            .predicate
                            .as_ref()
                            .map(|(position, ty)| (*position, self.apply(ty))),
                    })
                }),
                ..**signature
            })),
            _ => ty.clone(),
        }
    }
}

impl Ty {
    pub(crate) fn applied(class: ClassId, arguments: Vec<Self>) -> Self {
        if arguments.is_empty() {
            Self::Script(class)
        } else {
            Self::Applied(class, arguments.into())
        }
    }
}

impl<'a> Program<'a> {
    pub(crate) fn is_generic(&self, class: ClassId) -> bool {
        self.class_types(class).is_some_and(|types| !types.parameters.is_empty())
    }

    pub(crate) fn class_types(&self, class: ClassId) -> Option<&'a ClassTypes> {
        let all = &self.file_of(class).module.class_types;
        all.iter().find(|types| types.class == self.class(class).node.span)
    }

    /// A type that `owner` declares, as an instance of `class` with these type arguments has it.
    pub(crate) fn as_inherited(
        &self,
        ty: Ty,
        owner: ClassId,
        class: ClassId,
        arguments: &[Ty],
    ) -> Ty {
        if self.class_types(owner).is_none_or(|types| types.parameters.is_empty()) {
            return ty;
        }
        // Without arguments the instance is `this`, whose own parameters stay as they are.
        let bound = |class, arguments: Vec<Ty>| match self.class_types(class) {
            Some(types) if !arguments.is_empty() => Bindings::new(&types.parameters, arguments),
            _ => Bindings::default(),
        };
        let mut bindings = bound(class, arguments.to_vec());
        for heir in self.lineage(class).take_while(|heir| *heir != owner) {
            let Parent::Script(parent) = self.parent(heir) else { break };
            let mut analyzer = Analyzer::new(self, heir, Language::TypeScript);
            let written =
                self.class_types(heir).into_iter().flat_map(|types| &types.base_arguments);
            bindings =
                bound(parent, written.map(|one| bindings.apply(&analyzer.resolve(one))).collect());
        }
        bindings.apply(&ty)
    }

    /// The type of a field that is `abstract` or `declare`, and the class that has it.
    pub(crate) fn ambient_field(&self, class: ClassId, name: &str) -> Option<(ClassId, Ty)> {
        self.ambient_names.get(name)?;
        let mut heirs =
            self.lineage(class).take_while(|owner| self.own_member(*owner, name).is_none());
        heirs.find_map(|owner| {
            let (_, written) =
                self.class_types(owner)?.properties.iter().find(|(own, _)| own == name)?;
            Some((owner, Analyzer::new(self, owner, Language::TypeScript).resolve(written)))
        })
    }
}
