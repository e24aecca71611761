//! Searches through a function's own expressions. Those in a lambda are the lambda's.

use crate::read::{self, Visitor};
use crate::{Block, Expression, ExpressionKind};

struct Search {
    is_wanted: fn(&ExpressionKind) -> bool,
    found: bool,
}

impl Search {
    fn for_await() -> Self {
        Self { is_wanted: |kind| matches!(kind, ExpressionKind::Await(_)), found: false }
    }
}

impl Visitor for Search {
    fn expression(&mut self, expression: &Expression) {
        self.found |= (self.is_wanted)(&expression.kind);
        if !self.found && !matches!(expression.kind, ExpressionKind::Lambda(_)) {
            read::walk_expression(self, expression);
        }
    }
}

impl Block {
    pub fn awaits(&self) -> bool {
        let mut search = Search::for_await();
        search.block(self);
        search.found
    }
}

impl Expression {
    pub fn awaits(&self) -> bool {
        let mut search = Search::for_await();
        search.expression(self);
        search.found
    }

    pub fn uses_this(&self) -> bool {
        let mut search =
            Search { is_wanted: |kind| matches!(kind, ExpressionKind::This), found: false };
        search.expression(self);
        search.found
    }
}
