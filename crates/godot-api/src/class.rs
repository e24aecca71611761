//! One class of the table.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

/// An object class, or a value type such as `Vector2`.
#[derive(Debug)]
pub struct Class {
    pub name: &'static str,
    pub is_value: bool,
    /// `new()` is refused.
    pub is_abstract: bool,
    /// What indexing a value type gives.
    pub element: Option<ApiType>,
    /// Empty for a class without one.
    pub parent: &'static str,
    pub(crate) parent_position: Option<usize>,
    lines: &'static str,
    members: OnceLock<Members>,
}

impl Eq for Class {}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

#[derive(Debug, Default)]
struct Members {
    all: Vec<Member>,
    /// Apart from the rest, since a property and a method can share a name.
    methods: FxHashMap<&'static str, usize>,
    values: FxHashMap<&'static str, usize>,
    operators: FxHashMap<(&'static str, &'static str), ApiType>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    /// For an operator, its symbol, a space and the type on its right.
    pub name: &'static str,
    pub kind: MemberKind,
    /// The member's type, or what a method returns.
    pub result: ApiType,
    parameters: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub declared: ApiType,
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    /// Among the globals, a singleton.
    Property,
    Method,
    StaticMethod,
    Signal,
    Constant,
    Enum,
    Constructor,
    Operator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiType {
    /// A class, a value type, `Variant` or `void`. In a container's method also `@Self`, `@Key`,
    /// `@Element`, and `@Callback` or `@Comparison` for a function of one element or of two.
    Named(&'static str),
    /// The enum's full name, such as `Node.ProcessMode`.
    Enum(&'static str),
    ArrayOf(&'static str),
}

impl ApiType {
    fn read(text: &'static str) -> Self {
        match text.split_once("::") {
            Some(("enum", name)) => Self::Enum(name),
            Some((_, element)) => Self::ArrayOf(element),
            None => Self::Named(text),
        }
    }
}

/// As GDScript writes the type.
impl std::fmt::Display for ApiType {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Named(name) | Self::Enum(name) => formatter.write_str(name),
            Self::ArrayOf(element) => write!(formatter, "Array[{element}]"),
        }
    }
}

impl Member {
    pub fn parameters(&self) -> impl Iterator<Item = Parameter> + use<> {
        self.parameters.split('|').filter_map(|parameter| {
            let mut words = parameter.split(' ');
            Some(Parameter {
                name: words.next()?,
                declared: ApiType::read(words.next()?),
                is_optional: words.next().is_some(),
            })
        })
    }

    pub fn is_variadic(&self) -> bool {
        self.parameters.ends_with("...")
    }

    /// Whether this is a property without a setter.
    pub fn is_read_only(&self) -> bool {
        self.parameters == crate::table::READ_ONLY
    }

    /// Whether its types depend on what it is a member of.
    pub fn is_generic(&self) -> bool {
        self.parameters.contains('@')
            || matches!(self.result, ApiType::Named(name) | ApiType::ArrayOf(name) if name.starts_with('@'))
    }

    /// Whether the engine calls this method, for a script to override.
    pub fn is_virtual(&self) -> bool {
        self.name.starts_with('_')
    }

    /// Most getters can give `null`, but to say so of all would bury the code in `!`. These are the
    /// ones that are called in order to find out.
    pub fn may_find_nothing(&self) -> bool {
        matches!(
            self.name,
            "get_node_or_null" | "find_child" | "find_parent" | "gui_get_focus_owner" | "search"
        ) && self.kind == MemberKind::Method
            && matches!(self.result, ApiType::Named("Node" | "Control" | "RegExMatch"))
    }
}

impl Class {
    /// The name of the `TYPE_…` constant for a built-in type.
    pub fn type_constant(&self) -> String {
        let mut constant = String::from("TYPE");
        let mut follows_word = true;
        for letter in if self.is_value { self.name } else { "Object" }.chars() {
            if constant == "TYPE"
                || letter.is_uppercase()
                    && follows_word
                    && !(letter == 'D' && self.name.starts_with("Transform"))
            {
                constant.push('_');
            }
            follows_word = !letter.is_uppercase();
            constant.push(letter.to_ascii_uppercase());
        }
        constant
    }

    pub(crate) fn read(text: &'static str) -> Self {
        let (header, lines) = text.split_once('\n').unwrap_or((text, ""));
        let [name, parent, kind, element] = fields(header);
        let element = (!element.is_empty()).then(|| ApiType::read(element));
        Self {
            name,
            is_value: kind == "value",
            is_abstract: kind == "abstract",
            element,
            parent,
            parent_position: None,
            lines,
            members: OnceLock::new(),
        }
    }

    pub(crate) fn member_names(&self) -> impl Iterator<Item = &'static str> {
        self.lines.lines().map(fields).map(|[_, name]| name)
    }

    fn index(&self) -> &Members {
        self.members.get_or_init(|| {
            let mut members = Members::default();
            for (position, [kind, name, result, parameters]) in
                self.lines.lines().map(fields).enumerate()
            {
                let (table, kind) = match kind {
                    "method" => (Some(&mut members.methods), MemberKind::Method),
                    "static" => (Some(&mut members.methods), MemberKind::StaticMethod),
                    "property" => (Some(&mut members.values), MemberKind::Property),
                    "signal" => (Some(&mut members.values), MemberKind::Signal),
                    "constant" => (Some(&mut members.values), MemberKind::Constant),
                    "enum" => (Some(&mut members.values), MemberKind::Enum),
                    "constructor" => (None, MemberKind::Constructor),
                    _ => (None, MemberKind::Operator),
                };
                table.into_iter().for_each(|table| table.extend([(name, position)]));
                let result = ApiType::read(result);
                members.operators.extend(name.split_once(' ').map(|operands| (operands, result)));
                members.all.push(Member { name, kind, result, parameters });
            }
            members
        })
    }

    /// All that this class itself declares.
    pub fn members(&self) -> &[Member] {
        &self.index().all
    }

    /// A method that this class itself declares.
    pub fn method(&self, name: &str) -> Option<&Member> {
        self.members().get(*self.index().methods.get(name)?)
    }

    /// Any member that this class itself declares; a method only if nothing else has the name.
    pub fn member(&self, name: &str) -> Option<&Member> {
        self.index()
            .values
            .get(name)
            .map_or_else(|| self.method(name), |position| self.members().get(*position))
    }

    /// The result of `self symbol right`.
    pub fn operator(&self, symbol: &'static str, right: &'static str) -> Option<ApiType> {
        self.index().operators.get(&(symbol, right)).copied()
    }
}

fn fields<const COUNT: usize>(line: &'static str) -> [&'static str; COUNT] {
    let mut fields = line.split('\t');
    std::array::from_fn(|_| fields.next().unwrap_or_default())
}
