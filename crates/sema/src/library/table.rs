//! What the library has. `library.d.ts` in `gdts-typings` says the same to `tsc`.

use std::sync::LazyLock;

use Gives::*;
use Takes::*;

/// What a name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A packed one too.
    Array,
    String,
    /// A value that may be an array or a string.
    Sequence,
    Number,
    Map,
    Set,
    Global,
    Math,
    Object,
    Json,
    Console,
    Promise,
}

/// A parameter, as far as it tells the type of its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Plain,
    /// What an array, a map or a set holds.
    Held,
    /// A function of a value, its index or key, and the container.
    Visitor,
    /// The same, after the result so far.
    Reducer,
    Comparison,
    /// Any number of arguments. This and the next come last.
    Rest,
    RestHeld,
}

/// A result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Nothing,
    Int,
    Float,
    Bool,
    Text,
    Anything,
    /// What the container holds, or `null`.
    Found,
    /// The very value that the method is called on.
    Itself,
    /// A new array with the same kind of elements.
    Alike,
    /// A new array, whose elements follow from the arguments.
    NewArray,
    /// An `int` if the arguments are.
    Numeric,
    /// Something else that follows from the arguments.
    Derived,
    /// A global that only has members.
    Namespace,
}

/// One function or property.
#[derive(Debug, PartialEq, Eq)]
pub struct Builtin {
    pub owner: Owner,
    pub name: &'static str,
    /// It is reached through a global, and not through a value.
    pub is_static: bool,
    /// `None` for a property.
    pub takes: Option<&'static [Takes]>,
    pub gives: Gives,
}

type Row = (&'static str, Option<&'static [Takes]>, Gives);

const PLAIN: Option<&[Takes]> = Some(&[]);
const REST: Option<&[Takes]> = Some(&[Rest]);
const VISITOR: Option<&[Takes]> = Some(&[Visitor]);

const OF_VALUES: &[(Owner, &[Row])] = &[
    (
        Owner::Array,
        &[
            ("length", None, Int),
            ("push unshift", Some(&[RestHeld]), Int),
            ("pop shift at", PLAIN, Found),
            ("includes", PLAIN, Bool),
            ("indexOf lastIndexOf", PLAIN, Int),
            ("join toString", PLAIN, Text),
            ("find findLast", VISITOR, Found),
            ("findIndex findLastIndex", VISITOR, Int),
            ("some every", VISITOR, Bool),
            ("forEach", VISITOR, Nothing),
            ("filter", VISITOR, Alike),
            ("map flatMap", VISITOR, NewArray),
            ("reduce reduceRight", Some(&[Reducer]), Derived),
            ("sort", Some(&[Comparison]), Itself),
            ("reverse", PLAIN, Itself),
            ("fill", Some(&[Held]), Itself),
            ("toSorted", Some(&[Comparison]), Alike),
            ("slice toReversed values", PLAIN, Alike),
            ("with", Some(&[Plain, Held]), Alike),
            ("splice toSpliced", Some(&[Plain, Plain, RestHeld]), Alike),
            ("concat", REST, NewArray),
            ("flat keys entries", PLAIN, NewArray),
        ],
    ),
    (
        Owner::String,
        &[
            ("length", None, Int),
            ("at", PLAIN, Found),
            ("includes startsWith endsWith", PLAIN, Bool),
            ("indexOf lastIndexOf charCodeAt codePointAt", PLAIN, Int),
            ("charAt slice substring padStart padEnd replaceAll toString", PLAIN, Text),
            ("trim trimStart trimEnd toUpperCase toLowerCase", PLAIN, Text),
            ("concat", REST, Text),
            ("split", PLAIN, Derived),
        ],
    ),
    (
        Owner::Sequence,
        &[
            ("length", None, Int),
            ("at slice", PLAIN, Anything),
            ("concat", REST, Anything),
            ("includes", PLAIN, Bool),
            ("indexOf lastIndexOf", PLAIN, Int),
        ],
    ),
    (Owner::Number, &[("toFixed toString", PLAIN, Text)]),
    (
        Owner::Map,
        &[
            ("size", None, Int),
            ("get", PLAIN, Found),
            ("set", Some(&[Plain, Held]), Itself),
            ("has delete", PLAIN, Bool),
            ("clear", PLAIN, Nothing),
            ("forEach", VISITOR, Nothing),
            ("keys values entries", PLAIN, NewArray),
        ],
    ),
    (
        Owner::Set,
        &[
            ("size", None, Int),
            ("add", Some(&[Held]), Itself),
            ("has delete", PLAIN, Bool),
            ("clear", PLAIN, Nothing),
            ("forEach", VISITOR, Nothing),
            ("keys values entries", PLAIN, NewArray),
        ],
    ),
];

const OF_GLOBALS: &[(Owner, &[Row])] = &[
    (
        Owner::Global,
        &[
            ("Math Map Set console Promise", None, Namespace),
            ("Infinity NaN", None, Float),
            ("parseInt Number", PLAIN, Derived),
            ("parseFloat", PLAIN, Float),
            ("isNaN isFinite Boolean", PLAIN, Bool),
        ],
    ),
    (
        Owner::Math,
        &[
            ("PI E SQRT2 SQRT1_2 LN2 LN10 LOG2E LOG10E", None, Float),
            ("floor ceil round trunc sign", PLAIN, Int),
            ("abs pow", PLAIN, Numeric),
            ("min max", REST, Numeric),
            ("hypot", REST, Float),
            ("random sqrt cbrt exp log log2 log10", PLAIN, Float),
            ("sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh", PLAIN, Float),
        ],
    ),
    (
        Owner::Number,
        &[
            ("MAX_SAFE_INTEGER MIN_SAFE_INTEGER", None, Int),
            ("EPSILON MAX_VALUE POSITIVE_INFINITY NEGATIVE_INFINITY NaN", None, Float),
            ("isNaN isFinite isInteger", PLAIN, Bool),
            ("parseInt", PLAIN, Derived),
            ("parseFloat", PLAIN, Float),
        ],
    ),
    (
        Owner::Array,
        &[
            ("isArray", PLAIN, Bool),
            ("from", Some(&[Plain, Visitor]), NewArray),
            ("new of", REST, NewArray),
        ],
    ),
    (Owner::String, &[("fromCharCode fromCodePoint", REST, Text)]),
    (Owner::Map, &[("new", PLAIN, Derived)]),
    (Owner::Set, &[("new", PLAIN, Derived)]),
    (
        Owner::Object,
        &[
            ("keys values entries", PLAIN, NewArray),
            ("assign", Some(&[Plain, Rest]), Derived),
            ("fromEntries", PLAIN, Derived),
            ("hasOwn", PLAIN, Bool),
        ],
    ),
    (Owner::Json, &[("parse", PLAIN, Anything), ("stringify", PLAIN, Text)]),
    (Owner::Console, &[("log info debug warn error", REST, Nothing)]),
    (Owner::Promise, &[("all race", PLAIN, Derived)]),
];

static ALL: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (is_static, owners) in [(false, OF_VALUES), (true, OF_GLOBALS)] {
        for &(owner, rows) in owners {
            for &(names, takes, gives) in rows {
                all.extend(names.split(' ').map(|name| Builtin {
                    owner,
                    name,
                    is_static,
                    takes,
                    gives,
                }));
            }
        }
    }
    all
});

impl Builtin {
    pub fn all() -> &'static [Self] {
        &ALL
    }

    pub fn find(owner: Owner, is_static: bool, name: &str) -> Option<&'static Self> {
        ALL.iter().find(|own| own.owner == owner && own.is_static == is_static && own.name == name)
    }

    /// The position from which it takes any number of arguments.
    pub fn rest(&self) -> Option<usize> {
        self.takes?.iter().position(|one| matches!(one, Rest | RestHeld))
    }

    pub(super) fn slot(&self, position: usize) -> Takes {
        let position = self.rest().map_or(position, |rest| rest.min(position));
        self.takes.and_then(|takes| takes.get(position)).copied().unwrap_or(Plain)
    }
}
