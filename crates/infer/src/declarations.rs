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

/// A family of overrides has one signature, so a place in it is open only if it is so in each.
pub fn each_open(world: &World, unit: Unit, mut visit: impl FnMut(Declaration, Cell)) {
    let family = || {
        world.family(unit.id).iter().filter_map(|method| world.program.member(*method).function())
    };
    let routine = world.routine(unit.id);
    for (position, Parameter { variable, is_rest, .. }) in
        cells::parameters(unit.node).iter().enumerate()
    {
        let is_open = |own: &Parameter| !is_stated(&own.variable) && !own.is_rest;
        let is_open_in = |method: &Function| {
            method
                .parameters
                .items
                .get(position)
                .map_or(!method.parameters.items.iter().any(|last| last.is_rest), is_open)
        };
        if !is_stated(variable) && !is_rest && family().all(is_open_in) {
            visit(Declaration::Parameter(variable), world.parameter(routine, position));
        }
    }
    match &unit.node.kind {
        MemberKind::Field(field) if !is_stated(&field.variable) => {
            visit(Declaration::Field(&field.variable), Cell::Field(unit.id))
        }
        MemberKind::Function(function) if family().all(|method| method.returns.is_none()) => {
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
