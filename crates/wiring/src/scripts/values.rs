//! What is known of an expression before the game runs: its text, or its way to a node.

use gdts_core_ir::{BinaryOperator, Expression, ExpressionKind};
use gdts_sema::{MemberId, Role, Symbol, Ty};

use super::Route;
use super::gathering::{Gatherer, access_parts, call_parts, unconverted};

/// A constant may be another's value, in a cycle too.
const MOST_STEPS: usize = 8;

/// Keeps a chain of variables, each made of the one before, from growing without end.
const LONGEST_TEXT: usize = 2_000;
const LONGEST_ROUTE: usize = 16;

impl Route {
    fn length(&self) -> usize {
        match self {
            Self::Path(from, _) | Self::Owner(from) | Self::Field(from, _) => 1 + from.length(),
            _ => 1,
        }
    }

    fn step(self, next: impl FnOnce(Box<Self>) -> Self) -> Self {
        let is_lost = self == Self::Unknown || self.length() > LONGEST_ROUTE;
        if is_lost { Self::Unknown } else { next(Box::new(self)) }
    }

    pub fn along(self, path: &str) -> Self {
        let path = path.split(':').next().unwrap_or_default();
        match path.strip_prefix("/root").filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => Self::Path(Box::new(Self::Window), rest.trim_start_matches('/').into()),
            None if path.starts_with('/') => Self::Unknown,
            None => self.step(|from| Self::Path(from, path.to_owned())),
        }
    }
}

impl Gatherer<'_> {
    /// What a computed string is sure to start with, or to end with.
    pub fn fixed_end(&self, value: &Expression, is_last: bool) -> String {
        let of_format = |format: &Expression| {
            let text = self.text(format).unwrap_or_default();
            let (start, rest) = text.split_once(['%', '{']).unwrap_or_default();
            let after = || match rest.rsplit_once('}') {
                Some((_, after)) => Some(after),
                None => Some(rest.rsplit('%').next()?.split_once(char::is_alphabetic)?.1),
            };
            if is_last { after().unwrap_or_default() } else { start }.to_owned()
        };
        match (&value.kind, call_parts(value)) {
            (ExpressionKind::Binary { operator: BinaryOperator::Add, left, right, .. }, _) => {
                self.fixed_end(if is_last { right } else { left }, is_last)
            }
            (ExpressionKind::Binary { operator: BinaryOperator::Remainder, left, .. }, _) => {
                of_format(left)
            }
            (_, Some((Some(format), "format", _))) => of_format(format),
            (_, Some((None, "str", parts))) => {
                let part = if is_last { parts.last() } else { parts.first() };
                part.map(|part| self.fixed_end(part, is_last)).unwrap_or_default()
            }
            _ => self.text(value).unwrap_or_default(),
        }
    }

    /// The value of a string that is known before the game runs.
    pub fn text(&self, value: &Expression) -> Option<String> {
        let value = unconverted(value);
        match (&value.kind, self.facts.symbol(value)) {
            (ExpressionKind::Binary { operator: BinaryOperator::Add, left, right, .. }, _) => {
                let right = self.text(right)?;
                Some(self.text(left)? + &right).filter(|text| text.len() < LONGEST_TEXT)
            }
            (ExpressionKind::Text { value, .. }, _) => Some(value.clone()),
            (_, Symbol::Local(local)) => self.texts.get(&local).cloned(),
            (_, Symbol::Member(member)) => self.constant_text(member),
            _ => None,
        }
    }

    fn constant_text(&self, mut member: MemberId) -> Option<String> {
        for _ in 0..MOST_STEPS {
            let info =
                Some(self.program.member(member)).filter(|info| info.role == Role::Constant)?;
            match &unconverted(info.variable()?.value.as_ref()?).kind {
                ExpressionKind::Text { value, .. } => return Some(value.clone()),
                ExpressionKind::Name(other) => {
                    member = self.program.own_member(info.class, other)?
                }
                _ => return None,
            }
        }
        None
    }

    /// The file of the scene that a value is.
    fn scene(&self, value: &Expression) -> Option<String> {
        let (mut value, mut class) = (value, self.facts.place(value).class);
        if let Symbol::Member(member) = self.facts.symbol(value) {
            let info =
                Some(self.program.member(member)).filter(|info| info.role == Role::Constant)?;
            (value, class) = (info.variable()?.value.as_ref()?, info.class);
        }
        let settings = self.program.settings;
        match call_parts(value)? {
            (None, "preload", [path]) => {
                settings.resolve(self.program.file_of(class).script, path.as_string()?)
            }
            (None, "load", [path]) => settings.resolve_loaded(path.as_string()?),
            _ => None,
        }
    }

    pub fn route(&self, value: &Expression) -> Route {
        match (self.exact_route(value), self.facts.ty(value).without_null()) {
            (Route::Unknown, Ty::Script(class)) => Route::Instance(class),
            (route, _) => route,
        }
    }

    fn exact_route(&self, value: &Expression) -> Route {
        let of =
            |object: Option<&Expression>| object.map_or(Route::This, |object| self.route(object));
        let is_tree = |object: Option<&Expression>| {
            matches!(object.and_then(call_parts), Some((_, "get_tree", [])))
        };
        if let ExpressionKind::Call { callee, .. } = &value.kind
            && !matches!(self.facts.symbol(callee), Symbol::Member(_))
        {
            let found = match call_parts(value) {
                Some((object, "get_node" | "get_node_or_null", [path])) => {
                    self.text(path).map(|path| of(object).along(&path))
                }
                Some((object, "get_parent", [])) => Some(of(object).along("..")),
                Some((object, "get_owner", [])) => Some(of(object).step(Route::Owner)),
                Some((object, "get_root", [])) if is_tree(object) => Some(Route::Window),
                Some((Some(scene), "instantiate", _)) => self.scene(scene).map(Route::Root),
                _ => None,
            };
            return found.unwrap_or(Route::Unknown);
        }
        match (&value.kind, self.facts.symbol(value), access_parts(value)) {
            (ExpressionKind::This, ..) => Route::This,
            (ExpressionKind::GetNode(path), ..) => Route::This.along(path),
            (ExpressionKind::Cast { value, .. }, ..) => self.exact_route(value),
            (_, Symbol::Local(local), _) => {
                self.routes.get(&local).cloned().unwrap_or(Route::Unknown)
            }
            (_, Symbol::Autoload(_), Some((_, name))) => Route::Window.along(name),
            (_, Symbol::Member(field), Some((object, _)))
                if self.program.member(field).role == (Role::Field { is_static: false }) =>
            {
                of(object).step(|from| Route::Field(from, field))
            }
            (_, Symbol::Engine(..), Some((object, "owner"))) => of(object).step(Route::Owner),
            (_, _, Some((object, "root"))) if is_tree(object) => Route::Window,
            _ => Route::Unknown,
        }
    }
}
