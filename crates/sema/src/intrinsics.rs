//! The types of the operations in `gdts_core_ir::intrinsic`.

use std::sync::Arc;

use gdts_core_ir::{Expression, ExpressionKind, intrinsic};

use crate::body::Analyzer;
use crate::{Details, Signature, Structure, Symbol, Ty};

impl Analyzer<'_, '_> {
    pub fn intrinsic(&mut self, call: &Expression) -> Option<Ty> {
        let (name, arguments) = call.as_intrinsic()?;
        let types: Vec<_> = arguments.iter().map(|argument| self.infer(argument)).collect();
        let first = types.first().map(Ty::without_null).unwrap_or_default();
        Some(match name {
            _ if self.sees_as_godot() => Ty::Variant,
            intrinsic::SPREAD => self.program.element(&first.erased()),
            intrinsic::CONCAT => {
                let element = |(part, ty): (&Expression, Ty)| {
                    if part.as_intrinsic().is_some() {
                        ty
                    } else {
                        self.program.element(&ty.erased())
                    }
                };
                Ty::array(Ty::union(arguments.iter().zip(types).map(element)))
            }
            intrinsic::TAIL => match (&first, arguments.last().and_then(Expression::as_integer)) {
                (Ty::Tuple(parts), Some(count)) => {
                    Ty::Tuple(parts.iter().skip(count as usize).cloned().collect())
                }
                _ => Ty::array(self.program.element(&first.erased())),
            },
            intrinsic::MERGE | intrinsic::WITHOUT => {
                let mut merged = Structure::default();
                arguments
                    .iter()
                    .take(if name == intrinsic::MERGE { usize::MAX } else { 1 })
                    .for_each(|part| self.merge(&mut merged, part));
                Ty::Structure(Arc::new(merged))
            }
            intrinsic::KEYS => Ty::array(Ty::STRING),
            intrinsic::TYPE_OF => Ty::STRING,
            intrinsic::SHIFT => Ty::INT,
            intrinsic::HAS_TYPE => {
                self.as_predicate(call, &first, arguments.last().and_then(Expression::as_string));
                Ty::BOOL
            }
            _ => Ty::BOOL,
        })
    }

    fn merge(&self, merged: &mut Structure, part: &Expression) {
        let value = part.arguments_of(intrinsic::SPREAD).and_then(<[_]>::first).unwrap_or(part);
        let whole = self.facts.ty(value);
        let mut add = |key: Option<&str>, ty: &Ty, is_certain: bool| {
            let Some(key) = key else {
                return merged.rest =
                    Some(Ty::union(merged.rest.take().into_iter().chain([ty.clone()])));
            };
            match merged.properties.iter_mut().find(|(own, _)| own == key) {
                Some((_, earlier)) if is_certain && !ty.is_nullable() => *earlier = ty.clone(),
                Some((_, earlier)) => *earlier = Ty::union([earlier.clone(), ty.without_null()]),
                None => merged.properties.push((key.into(), ty.clone())),
            }
        };
        if let ExpressionKind::Dictionary { entries, .. } = &value.kind {
            return entries.items.iter().for_each(|entry| {
                add(entry.key.as_string(), self.facts.exact(entry.value.id), true)
            });
        }
        for ty in whole.parts() {
            match ty {
                Ty::Structure(structure) => {
                    structure
                        .properties
                        .iter()
                        .for_each(|(key, own)| add(Some(key), own, ty == whole));
                    structure.rest.iter().for_each(|rest| add(None, rest, false));
                }
                Ty::Dictionary(types) => add(None, &types[1], false),
                Ty::Script(class) => {
                    let fields = self
                        .program
                        .lineage(*class)
                        .flat_map(|owner| self.program.class(owner).members.iter());
                    let fields = fields
                        .filter(|(_, member)| self.program.member(**member).field().is_some());
                    fields.for_each(|(key, field)| {
                        add(Some(key), &self.program.member_type(*field), true)
                    });
                }
                _ if ty.is_dynamic() => add(None, ty, false),
                _ => {}
            }
        }
    }

    /// Lets `typeof value === "name"` narrow as a function that says `value is T` does.
    fn as_predicate(&mut self, call: &Expression, value: &Ty, name: Option<&str>) {
        let is_primitive = |part: &Ty| {
            part.is_numeric()
                || part.is_text()
                || *part == Ty::BOOL
                || part.built_in_name() == Some("Callable")
        };
        let tested = match name {
            Some("number") => Ty::Number,
            Some("string") => Ty::STRING,
            Some("boolean") => Ty::BOOL,
            Some("function") => Ty::Value("Callable"),
            _ => value.filtered(|part| !is_primitive(part)),
        };
        let ExpressionKind::Call { callee, .. } = &call.kind else { return };
        let details =
            Some(Arc::new(Details { predicate: Some((0, tested)), ..Details::default() }));
        self.record(
            callee.id,
            Symbol::Unresolved,
            Ty::Function(Arc::new(Signature {
                details,
                is_variadic: true,
                ..Signature::default()
            })),
            true,
        );
    }
}
