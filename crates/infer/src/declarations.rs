//! The declarations of a member that could take an annotation and have none, each with its cell.

use gdts_core_ir::*;

use crate::cells::{self, Cell, Routine, Unit, World, is_stated};
use crate::value::Site;

pub enum Declaration<'a> {
    Field(&'a Variable),
    /// Of a method or a signal.
    Parameter(&'a Variable),
    Result(&'a Function),
    /// A local variable, or a parameter of a lambda.
    Local(&'a Variable),
}

pub fn each_open(world: &World, unit: Unit, mut visit: impl FnMut(Declaration, Cell)) {
    let family = world.signature(unit.id);
    let routine = world.routine(unit.id);
    for (position, Parameter { variable, is_rest, .. }) in
        cells::parameters(unit.node).iter().enumerate()
    {
        if !is_stated(variable)
            && !is_rest
            && family.is_none_or(|family| family.is_open_at(position))
        {
            visit(Declaration::Parameter(variable), world.parameter(routine, position));
        }
    }
    match &unit.node.kind {
        MemberKind::Field(field) if !is_stated(&field.variable) => {
            visit(Declaration::Field(&field.variable), Cell::Field(unit.id))
        }
        MemberKind::Function(function) if family.is_none_or(|family| !family.states_result) => {
            visit(Declaration::Result(function), world.result(routine))
        }
        _ => {}
    }
    each::statements(unit.node, |statement| match &statement.kind {
        StatementKind::Variable(local) if !is_stated(local) => {
            visit(Declaration::Local(local), Cell::Local(Site(unit.file, local.id)))
        }
        _ => {}
    });
    each::expressions(unit.node, |expression| {
        let ExpressionKind::Lambda(lambda) = &expression.kind else { return };
        for (position, Parameter { variable, is_rest, .. }) in
            lambda.parameters.items.iter().enumerate()
        {
            if !is_stated(variable) && !is_rest {
                visit(
                    Declaration::Local(variable),
                    Cell::Parameter(Routine::Lambda(Site(unit.file, expression.id)), position),
                );
            }
        }
    });
}
