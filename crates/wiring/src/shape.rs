//! What a node or a resource is, and which members it has.

use gdts_core_ir::Name;
use gdts_godot_api as api;
use gdts_sema::{ClassId, MemberId, Role, Symbol, Ty};

use crate::Wiring;
use crate::document::Part;
use crate::tree::Spot;

/// The properties that the engine stores, though its table of classes lacks them.
const UNDECLARED: &[(&str, &str)] = &[
    // Boxes and decals still take the `extents` that their `size` has replaced.
    ("Object", "script extents"),
    ("Node", "editor_description import_path _import_path"),
    ("Animation", "markers"),
    ("AnimationMixer", "libraries blend_times"),
    ("AnimationNodeBlendTree", "node_connections"),
    ("AnimationNodeStateMachine", "transitions graph_offset"),
    ("AudioListener2D", "current"),
    ("AudioListener3D", "current"),
    ("Bone2D", "auto_calculate_length_and_angle length bone_angle"),
    ("GridMap", "data baked_meshes"),
    ("PhysicalBone3D", "bone_name"),
    ("Skeleton2D", "modification_stack"),
    ("Skin", "bind_count"),
    ("SoftBody3D", "pinned_points"),
    ("TileMap", "format"),
];

/// These take any name.
const OPEN_CLASSES: &[&str] = &[
    "ProjectSettings",
    "EditorSettings",
    "JavaScriptObject",
    "JNISingleton",
    "JavaObject",
    "Script",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Method,
    Signal,
    Property,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Script {
    None,
    Known(ClassId),
    /// Any of the project's, or none.
    Any,
    /// One that is built in, in another language, missing or broken.
    Unread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub class: &'static str,
    /// It is no subclass of `class`.
    pub is_exact: bool,
    pub script: Script,
}

pub enum Has {
    Declared(Symbol),
    Perhaps,
    No,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Method => "method",
            Self::Signal => "signal",
            Self::Property => "property",
        }
    }

    pub fn of(role: Role) -> Option<Self> {
        match role {
            Role::Method { .. } => Some(Self::Method),
            Role::Signal => Some(Self::Signal),
            Role::Field { .. } => Some(Self::Property),
            _ => None,
        }
    }

    fn of_engine(member: &api::Member) -> Option<Self> {
        match member.kind {
            api::MemberKind::Method | api::MemberKind::StaticMethod => Some(Self::Method),
            api::MemberKind::Signal => Some(Self::Signal),
            api::MemberKind::Property => Some(Self::Property),
            _ => None,
        }
    }

    fn in_engine(self, class: &'static api::Class, name: &str) -> Option<Symbol> {
        let member = if self == Self::Method { class.method(name) } else { class.member(name) }?;
        (Self::of_engine(member) == Some(self)).then_some(Symbol::Engine(class, member))
    }
}

impl Shape {
    pub const UNKNOWN: Self = Self { class: "Object", is_exact: false, script: Script::Unread };

    /// Whatever a variable of this class can hold.
    pub fn at_least(class: &'static str) -> Self {
        Self { class, is_exact: false, script: Script::Any }
    }
}

impl Has {
    pub fn is_no(&self) -> bool {
        matches!(self, Self::No)
    }
}

impl Wiring<'_> {
    /// `Unread` unless the class and all that it extends can be read.
    pub(crate) fn known(&self, class: ClassId) -> Script {
        if !self.unread.contains(&class) && self.program.engine_base(class).is_some() {
            Script::Known(class)
        } else {
            Script::Unread
        }
    }

    pub(crate) fn script_in(&self, path: Option<&str>) -> Script {
        let file = path.and_then(|path| self.program.file_at(path));
        file.map_or(Script::Unread, |file| self.known(self.program.file_class(file)))
    }

    /// The script that this very section attaches.
    pub(crate) fn script_on(&self, part: Part) -> Script {
        match part.property("script") {
            None | Some("null") => Script::None,
            Some(value) => self.script_in(part.document.file(value)),
        }
    }

    fn shape(&self, class: Option<&str>, script: Script) -> Shape {
        match (class.map(|name| self.program.api.class(name)), script) {
            (Some(Some(class)), _) => Shape { class: class.name, is_exact: true, script },
            (None, Script::Known(class)) => Shape { is_exact: false, ..self.instance_shape(class) },
            _ => Shape::UNKNOWN,
        }
    }

    /// What `new` makes of a script.
    pub(crate) fn instance_shape(&self, class: ClassId) -> Shape {
        let base = self.program.engine_base(class).map_or("Object", |base| base.name);
        Shape { class: base, is_exact: true, script: self.known(class) }
    }

    pub(crate) fn resource_shape(&self, part: Part) -> Shape {
        self.shape(part.class(), self.script_on(part))
    }

    pub(crate) fn node_shape(&self, spot: &Spot) -> Shape {
        let sections = self.files.sections(spot);
        let scripted = sections.iter().find(|part| part.property("script").is_some());
        let class = sections.last().filter(|_| !self.files.layers(spot).is_hidden());
        self.shape(
            class.and_then(|part| part.class()),
            scripted.map_or(Script::None, |part| self.script_on(*part)),
        )
    }

    fn engine_lineage(&self, class: &str) -> impl Iterator<Item = &'static api::Class> + use<> {
        let api = self.program.api;
        api.class(class).into_iter().flat_map(|class| api.lineage(class))
    }

    pub(crate) fn extends(&self, class: &str, ancestor: &str) -> bool {
        self.engine_lineage(class).any(|own| own.name == ancestor)
    }

    /// Whether an object can be of both classes.
    fn are_related(&self, one: &str, other: &str) -> bool {
        self.extends(one, other) || self.extends(other, one)
    }

    /// Whether an object of this shape can be an instance of a class.
    pub(crate) fn can_be(&self, shape: Shape, class: &Ty) -> bool {
        match (class, shape.script) {
            (Ty::Engine(class), _) if shape.is_exact => self.extends(shape.class, class.name),
            (Ty::Engine(class), _) => self.are_related(shape.class, class.name),
            (Ty::Script(class), Script::Known(own)) => self.program.extends(own, *class),
            (Ty::Script(_), Script::None) => false,
            _ => true,
        }
    }

    pub(crate) fn script_member(&self, class: ClassId, kind: Kind, name: &str) -> Option<MemberId> {
        let found = self.program.nearest_member(class, name);
        found.filter(|member| Kind::of(self.program.member(*member).role) == Some(kind))
    }

    pub(crate) fn has_method(&self, class: ClassId, name: &str) -> bool {
        self.script_member(class, Kind::Method, name).is_some()
    }

    pub(crate) fn has(&self, shape: Shape, kind: Kind, name: &str) -> Has {
        let program = self.program;
        let own = match shape.script {
            Script::Known(class) => self.script_member(class, kind, name).map(Symbol::Member),
            _ => None,
        };
        let inherited =
            || self.engine_lineage(shape.class).find_map(|own| kind.in_engine(own, name));
        if let Some(symbol) = own.or_else(inherited) {
            return Has::Declared(symbol);
        }
        let is_related = |class: &&ClassId| {
            program.engine_base(**class).is_none_or(|base| self.are_related(base.name, shape.class))
        };
        let by_script = match shape.script {
            Script::None => false,
            Script::Known(class) => kind == Kind::Property && self.has_method(class, "_set"),
            Script::Any => program.classes_declaring(name).iter().any(|class| is_related(&class)),
            Script::Unread => true,
        };
        let by_subclass = || {
            let mut declarers = program.api.classes_declaring(name);
            declarers.any(|class| self.extends(class.name, shape.class))
        };
        let is_undeclared = |(class, names): &(&str, &str)| {
            names.split(' ').any(|known| known == name) && self.are_related(shape.class, class)
        };
        // A name with a `/` is one of those that a class makes up as it goes.
        let may_have = by_script
            || !shape.is_exact && by_subclass()
            || kind == Kind::Property
                && (name.contains('/') || UNDECLARED.iter().any(is_undeclared))
            || OPEN_CLASSES.iter().any(|open| self.extends(shape.class, open));
        if may_have { Has::Perhaps } else { Has::No }
    }

    /// Those that the class or a script that it extends declares.
    pub(crate) fn script_members(&self, class: ClassId, kind: Kind) -> Vec<MemberId> {
        let program = self.program;
        let all = program.lineage(class).flat_map(|own| program.class(own).members.values());
        all.copied().filter(|member| Kind::of(program.member(*member).role) == Some(kind)).collect()
    }

    /// The script's come first.
    pub(crate) fn member_names(&self, shape: Shape, kind: Kind) -> Vec<Name> {
        let program = self.program;
        let classes = match shape.script {
            Script::Known(class) => vec![class],
            Script::Any => Vec::from_iter(program.classes().take(200).filter(|class| {
                program
                    .engine_base(*class)
                    .is_some_and(|base| self.are_related(base.name, shape.class))
            })),
            _ => Vec::new(),
        };
        let own = classes.into_iter().flat_map(|class| self.script_members(class, kind));
        let inherited = self.engine_lineage(shape.class).flat_map(api::Class::members);
        let inherited = inherited.filter(|member| Kind::of_engine(member) == Some(kind));
        own.map(|member| program.member(member).name.clone())
            .chain(inherited.filter(|member| !member.is_virtual()).map(|member| member.name.into()))
            .collect()
    }

    pub(crate) fn has_annotation(&self, member: MemberId, start: &str) -> bool {
        let annotations =
            self.program.member(member).node.into_iter().flat_map(|node| &node.annotations);
        annotations.into_iter().any(|annotation| annotation.name.starts_with(start))
    }

    /// The parameters of a method or a signal, as Godot holds a caller to them.
    pub(crate) fn parameters(&self, symbol: Symbol) -> Option<gdts_sema::Signature> {
        let program = self.program;
        let ty = match symbol {
            Symbol::Member(member) => program.static_member_type(member),
            _ => program.symbol_type(symbol),
        };
        match ty {
            Ty::Function(signature) => Some((*signature).clone()),
            Ty::Signal(parameters) => {
                Some(gdts_sema::Signature::fixed(parameters.to_vec(), Ty::Void))
            }
            _ => None,
        }
    }

    /// A script's `class_name`, or else its path.
    pub(crate) fn class_name(&self, class: ClassId) -> String {
        let path = || self.program.settings.resource_path(self.program.file_of(class).script);
        self.program.class(class).name.as_ref().map_or_else(path, Name::to_string)
    }

    pub(crate) fn shape_name(&self, shape: Shape) -> String {
        match shape.script {
            Script::Known(class) => self.class_name(class),
            _ => shape.class.to_owned(),
        }
    }

    pub(crate) fn type_name(&self, ty: &Ty) -> String {
        match ty {
            Ty::Engine(class) => class.name.to_owned(),
            Ty::Script(class) => self.class_name(*class),
            Ty::Scene(_) => "PackedScene".into(),
            Ty::Array(element) if !element.is_dynamic() => {
                format!("Array[{}]", self.type_name(element))
            }
            _ => ty.built_in_name().unwrap_or("Variant").to_owned(),
        }
    }
}

/// `1 argument`, `2 to 3 arguments`.
pub fn arguments(least: usize, most: usize) -> String {
    match (least, most) {
        (1, 1) => "1 argument".into(),
        _ if least >= most => format!("{least} arguments"),
        _ => format!("{least} to {most} arguments"),
    }
}
