//! Finds the `await` that makes a function a coroutine. One inside a lambda is the lambda's own.

use crate::read::{self, Visitor};
use crate::{Block, Expression, ExpressionKind};

#[derive(Default)]
struct Search {
    found: bool,
}

impl Visitor for Search {
    fn expression(&mut self, expression: &Expression) {
        match expression.kind {
            ExpressionKind::Await(_) => self.found = true,
            ExpressionKind::Lambda(_) => {}
            _ => read::walk_expression(self, expression),
        }
    }
}

impl Block {
    pub fn awaits(&self) -> bool {
        let mut search = Search::default();
        search.block(self);
        search.found
    }
}

impl Expression {
    pub fn awaits(&self) -> bool {
        let mut search = Search::default();
        search.expression(self);
        search.found
    }
}
