//! Turns the comments that stand for code into nodes: `/* notes */` and `// @gd.` directives.

use gdts_core_ir::*;

use crate::Reader;

/// What a comment between the lines of a block or a class stands for.
pub enum Lifted {
    Note(String),
    Verbatim(String),
    Annotation(Annotation),
    Place(Name),
}

/// A member, a statement or an arm.
pub trait Line: Commented + Sized {
    /// `None` if such a thing cannot stand among these lines.
    fn from_lifted(lifted: Lifted, span: Span) -> Option<Self>;
    fn annotations(&mut self) -> &mut Vec<Annotation>;
    fn constructor(&mut self) -> Option<&mut Function> {
        None
    }
}

impl Line for Member {
    fn from_lifted(lifted: Lifted, span: Span) -> Option<Self> {
        let kind = match lifted {
            Lifted::Note(text) => MemberKind::Note(text),
            Lifted::Verbatim(code) => MemberKind::Verbatim(code),
            Lifted::Annotation(annotation) => MemberKind::Annotation(annotation),
            Lifted::Place(name) => MemberKind::Place(name),
        };
        Some(Self::new(kind, span))
    }

    fn annotations(&mut self) -> &mut Vec<Annotation> {
        &mut self.annotations
    }

    fn constructor(&mut self) -> Option<&mut Function> {
        match &mut self.kind {
            MemberKind::Function(function)
                if function.is_constructor() || function.is_static_block() =>
            {
                Some(function)
            }
            _ => None,
        }
    }
}

impl Line for Statement {
    fn from_lifted(lifted: Lifted, span: Span) -> Option<Self> {
        let kind = match lifted {
            Lifted::Note(text) => StatementKind::Note(text),
            Lifted::Verbatim(code) => StatementKind::Verbatim(code),
            Lifted::Annotation(annotation) => StatementKind::Annotation(annotation),
            Lifted::Place(_) => return None,
        };
        Some(Self::new(kind, span))
    }

    fn annotations(&mut self) -> &mut Vec<Annotation> {
        &mut self.annotations
    }
}

impl Line for Arm {
    fn from_lifted(_: Lifted, _: Span) -> Option<Self> {
        None
    }

    fn annotations(&mut self) -> &mut Vec<Annotation> {
        &mut self.annotations
    }
}

pub fn read(comment: &Comment) -> Option<Lifted> {
    match comment.kind {
        CommentKind::Block => Some(Lifted::Note(comment.text.clone())),
        CommentKind::Directive => match comment.text.split_once(':')? {
            ("place", name) => Some(Lifted::Place(name.trim().into())),
            ("eval", code) => Some(evaluated(code.trim_start_matches(' '), comment.span)),
            _ => None,
        },
        CommentKind::Line | CommentKind::Documentation => None,
    }
}

fn evaluated(code: &str, span: Span) -> Lifted {
    let annotation = code.strip_prefix('@').and_then(|code| {
        let (name, rest) = code.split_at(code.find('(').unwrap_or(code.len()));
        let form = AnnotationForm::Verbatim(rest.to_owned());
        let is_alone =
            names::is_gdscript_identifier(name) && (rest.is_empty() || rest.ends_with(')'));
        is_alone.then(|| Annotation {
            name: name.into(),
            arguments: None,
            form,
            own_line: true,
            span,
        })
    });
    annotation.map_or_else(|| Lifted::Verbatim(code.to_owned()), Lifted::Annotation)
}

impl Reader<'_> {
    /// The lines in `range`, with their comments, and with the nodes that comments stand for.
    pub fn lines<T: Line>(&mut self, items: Vec<T>, range: Span) -> List<T> {
        let mut list = self.comments.list(items, range);
        let is_directive = |comment: &mut Box<Comment>| comment.kind == CommentKind::Directive;
        let is_lifted =
            |comment: &Comment| matches!(comment.kind, CommentKind::Block | CommentKind::Directive);
        let trivia = list.items.iter().map(Commented::trivia);
        let beside =
            trivia.flat_map(|trivia| trivia.leading.iter().chain(trivia.trailing.as_deref()));
        if !beside.chain(list.opening.as_deref()).chain(&list.closing).any(is_lifted) {
            return list;
        }
        let mut carried = list.opening.take_if(is_directive);
        for mut item in std::mem::take(&mut list.items) {
            let mut above = std::mem::take(&mut item.trivia_mut().leading);
            above.splice(..0, carried.map(|comment| *comment));
            item.trivia_mut().leading = self.lift(above, Some(&mut item), &mut list.items);
            carried = item.trivia_mut().trailing.take_if(is_directive);
            list.items.push(item);
        }
        list.closing.splice(..0, carried.map(|comment| *comment));
        list.closing = self.lift(std::mem::take(&mut list.closing), None, &mut list.items);
        list
    }

    /// Adds to `lines` what the comments above `owner` stand for, and returns those that are left.
    fn lift<T: Line>(
        &mut self,
        comments: Comments,
        mut owner: Option<&mut T>,
        lines: &mut Vec<T>,
    ) -> Comments {
        let mut left = Comments::new();
        let mut annotations = Vec::new();
        let mut inherits_blank = false;
        for mut comment in comments {
            comment.blank_before |= std::mem::take(&mut inherits_blank);
            let lifted = match read(&comment) {
                Some(Lifted::Annotation(annotation))
                    if owner.is_some()
                        && (!annotation.stands_alone() || !annotations.is_empty()) =>
                {
                    annotations.push(annotation);
                    inherits_blank = comment.blank_before;
                    continue;
                }
                lifted => lifted.and_then(|lifted| T::from_lifted(lifted, comment.span)),
            };
            let constructor = owner.as_deref_mut().and_then(T::constructor);
            if let Some(mut line) = lifted {
                line.trivia_mut().leading = std::mem::take(&mut left);
                line.trivia_mut().blank_before = comment.blank_before;
                lines.push(line);
            } else if let (Some(function), Some(kind)) = (constructor, stated_return(&comment)) {
                function.returns = Some(Type::new(kind, comment.span));
                inherits_blank = comment.blank_before;
            } else if comment.kind == CommentKind::Directive {
                self.misplaced(&comment);
            } else {
                left.push(comment);
            }
        }
        if let Some(owner) = owner {
            owner.trivia_mut().blank_before |= inherits_blank;
            owner.annotations().splice(..0, annotations);
        }
        left
    }

    pub fn misplaced(&mut self, directive: &Comment) {
        let message = format!("`@gd.{}` means nothing here", directive.text);
        let hint = "`@gd.typed` and `@gd.untyped` go above the class, `@gd.place:` between members, `@gd.returns:` \
                    above a constructor, and `@gd.eval:` between members or statements";
        self.report(Code::InvalidHelper, directive.span, message, hint);
    }

    fn untyped(&mut self, directive: &Comment) {
        let Some((_, words)) = directive.text.split_once(':') else {
            return self.module.untyped = Untyped::ALL;
        };
        for word in words.split(',').map(str::trim) {
            match Untyped::KINDS.iter().position(|kind| *kind == word) {
                Some(kind) => self.module.untyped.0[kind] = true,
                None => {
                    let (message, hint) = (
                        format!("`@gd.untyped` does not know `{word}`"),
                        "list any of `variables`, `parameters` and `returns`",
                    );
                    self.report(Code::InvalidHelper, directive.span, message, hint);
                }
            }
        }
    }

    /// Reads a directive at the top of the file.
    pub fn habits(&mut self, directive: &Comment) {
        if directive.text == "untyped" || directive.text.starts_with("untyped:") {
            return self.untyped(directive);
        }
        let words = match (directive.text.as_str(), directive.text.strip_prefix("typed:")) {
            ("lua", _) => return self.module.habits.lua = true,
            ("names", _) => return self.module.habits.names = true,
            ("typed", _) => "variables, constants, returns",
            (_, Some(words)) if words.trim() == "all" => {
                "variables, constants, returns, loops, casts"
            }
            (_, Some(words)) => words,
            _ => return self.misplaced(directive),
        };
        for word in words.split(',') {
            match word.trim() {
                "variables" => self.module.habits.variables = true,
                "constants" => self.module.habits.constants = true,
                "returns" => self.module.habits.returns = true,
                "loops" => self.module.habits.loops = true,
                "casts" => self.module.habits.casts = true,
                word => {
                    let hint = "write `all`, or list any of `variables`, `constants`, `returns`, `loops` and `casts`";
                    self.report(
                        Code::InvalidHelper,
                        directive.span,
                        format!("`@gd.typed` does not know `{word}`"),
                        hint,
                    );
                }
            }
        }
    }
}

fn stated_return(comment: &Comment) -> Option<TypeKind> {
    match comment.text.strip_prefix("returns:")?.trim() {
        _ if comment.kind != CommentKind::Directive => None,
        "void" => Some(TypeKind::Void),
        "any" => Some(TypeKind::Any),
        _ => None,
    }
}
