//! `// @gd.untyped`, under which a file's annotations are for `tsc` alone without `TSOnly` around each.
//!
//! Only the text has that form. The front end reads it into a tree that says `TSOnly`, and a migration writes it last.

use crate::rewrite::{self, Visitor};
use crate::*;

/// With fewer annotations than this to shorten, the directive is not worth its line.
const FEWEST: usize = 3;
/// `gd.Stated<T>` reaches the GDScript, under the directive too.
const STATED: [&str; 2] = ["gd", "Stated"];

/// For each of [`Untyped::KINDS`], whether the directive covers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Untyped(pub [bool; 3]);

const VARIABLES: usize = 0;
const PARAMETERS: usize = 1;
const RETURNS: usize = 2;

impl Untyped {
    pub const KINDS: [&str; 3] = ["variables", "parameters", "returns"];
    pub const ALL: Self = Self([true; 3]);

    /// The directive for the kinds of annotation that the tree's GDScript has none of.
    pub fn fitting(module: &mut Module) -> Self {
        let (mut erased, mut is_stated) = ([0; 3], [false; 3]);
        each_annotation(module, |kind, written| match written.kind {
            TypeKind::Erased(_) => erased[kind] += 1,
            _ => is_stated[kind] = true,
        });
        let counts = [VARIABLES, PARAMETERS, RETURNS]
            .map(|kind| if is_stated[kind] { 0 } else { erased[kind] });
        match counts.iter().sum::<usize>() {
            ..FEWEST => Self::default(),
            _ if !is_stated.contains(&true) => Self::ALL,
            _ => Self(counts.map(|count| count > 0)),
        }
    }

    /// Turns the annotations as they are written into what they mean.
    pub fn read(self, module: &mut Module) {
        each_annotation(module, |kind, written| match &mut written.kind {
            TypeKind::Named { path, arguments } if *path == STATED && arguments.len() == 1 => {
                *written = arguments.remove(0)
            }
            TypeKind::Erased(_) => {}
            _ if self.0[kind] => written.kind = TypeKind::Erased(Box::new(written.clone())),
            _ => {}
        });
    }

    /// The way back.
    pub fn write(self, module: &mut Module) {
        module.untyped = self;
        each_annotation(module, |kind, written| match &written.kind {
            _ if !self.0[kind] => {}
            TypeKind::Erased(inner) => written.kind = inner.kind.clone(),
            _ => {
                written.kind = TypeKind::Named {
                    path: STATED.map(Name::from).into(),
                    arguments: vec![written.clone()],
                }
            }
        });
    }
}

/// Visits the annotations that the directive can cover. The others tell `tsc` nothing, or Godot cannot do without.
fn each_annotation(module: &mut Module, visit: impl FnMut(usize, &mut Type)) {
    Walk(visit).class(&mut module.class);
}

struct Walk<Visit>(Visit);

impl<Visit: FnMut(usize, &mut Type)> Walk<Visit> {
    fn annotation_of(&mut self, kind: usize, written: Option<&mut Type>) {
        let Some(written) = written.filter(|own| !own.is_named("Variant") && !own.is_named("Void"))
        else {
            return;
        };
        match &mut written.kind {
            TypeKind::Promise(result) if kind == RETURNS => self.annotation_of(kind, Some(result)),
            TypeKind::Any | TypeKind::Void | TypeKind::OfValue | TypeKind::Predicate(..) => {}

            _ => self.0(kind, written),
        }
    }

    fn parameters(&mut self, parameters: &mut List<Parameter>) {
        parameters
            .items
            .iter_mut()
            .for_each(|own| self.annotation_of(PARAMETERS, own.variable.declared.as_mut()));
    }
}

impl<Visit: FnMut(usize, &mut Type)> Visitor for Walk<Visit> {
    fn member(&mut self, member: &mut Member) {
        let is_exported = member.annotations.iter().any(|annotation| {
            annotation.name.starts_with("export") && !annotation.is_export_section()
        });
        match &mut member.kind {
            MemberKind::Field(Field { variable, accessors, .. }) => {
                self.annotation_of(VARIABLES, variable.declared.as_mut().filter(|_| !is_exported));
                self.variable(variable);
                for accessor in &mut accessors.items {
                    if let AccessorBody::Inline(function) = &mut accessor.body {
                        rewrite::walk_function(self, function);
                    }
                }
            }
            MemberKind::Signal { parameters: Some(parameters), .. } => self.parameters(parameters),
            _ => rewrite::walk_member(self, member),
        }
    }

    fn function(&mut self, function: &mut Function) {
        self.parameters(&mut function.parameters);
        self.annotation_of(RETURNS, function.returns.as_mut());
        rewrite::walk_function(self, function);
    }

    fn statement(&mut self, statement: &mut Statement) {
        if let StatementKind::Variable(local) = &mut statement.kind {
            self.annotation_of(VARIABLES, local.declared.as_mut());
        }
        rewrite::walk_statement(self, statement);
    }
}
