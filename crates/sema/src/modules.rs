//! What the declarations beside a class become in its script.

use gdts_core_ir::*;

use crate::body::Analyzer;
use crate::{ClassId, Facts, File, FileId, Language, MemberId, Place, Program, Role, Symbol, Ty};

/// The global functions that Godot does not work out while it compiles.
const UNFOLDED: &str = "str print printerr printt prints printraw print_rich print_verbose push_error push_warning typeof type_convert \
    type_string error_string var_to_str str_to_var var_to_bytes bytes_to_var var_to_bytes_with_objects bytes_to_var_with_objects hash weakref \
    instance_from_id is_instance_id_valid is_instance_valid is_same rid_allocate_id rid_from_int64 load range get_stack inst_to_dict dict_to_inst";

impl Program<'_> {
    pub fn type_parameters(&self, class: ClassId) -> &[Name] {
        self.class_types(class).map_or(&[], |types| &types.parameters)
    }

    /// Whether a TypeScript file has no class for its script, so that an empty one stands in.
    pub fn is_module(&self, file: FileId) -> bool {
        let File { language, module, .. } = self.file(file);
        language == Language::TypeScript && module.class.name.is_none() && !module.types_only
    }

    /// The name in the GDScript. A tagged one gives way to every name that the class can see.
    pub fn gdscript_name(&self, member: MemberId) -> Name {
        let info = self.member(member);
        let Some(wanted) = names::untagged(&info.name) else { return info.name.clone() };
        if self.plain_name(member).is_some() {
            return wanted.into();
        }
        let wanted = names::unescape(wanted).replace('$', "_");
        let is_taken = |name: &Name| {
            self.is_reserved_in_scripts(name)
                || self.class_member(info.class, name, false).is_some()
                || !self.overrides(info.class, name).is_empty()
                || self.lookup(Language::GdScript, Place::of(info.class), name, false).symbol
                    != Symbol::Unresolved
        };
        let is_namesake = |other: &&MemberId| {
            names::untagged(&self.member(**other).name) == names::untagged(&info.name)
        };
        let own = self.class(info.class).members.values().take_while(|other| **other != member);
        let inherited =
            self.lineage(info.class).skip(1).flat_map(|owner| self.class(owner).members.values());
        let numbered = (1..).map(|number| {
            Name::from(if number == 1 { wanted.clone() } else { format!("{wanted}_{number}") })
        });
        numbered
            .filter(|name| !is_taken(name))
            .nth(own.chain(inherited).filter(is_namesake).count())
            .unwrap_or_default()
    }

    /// Whether the language, or the object that a script is, has a use for the name.
    pub(crate) fn is_reserved_in_scripts(&self, name: &str) -> bool {
        let script = self.api.class("GDScript");
        names::is_gdscript_keyword(name)
            || script.is_some_and(|script| self.engine_member(script, name, false).is_some())
            || ["new", "script"].contains(&name)
    }

    /// False for a constant whose value Godot cannot work out while it compiles. That one becomes a
    /// static variable.
    pub fn is_folded(&self, member: MemberId) -> bool {
        let info = self.member(member);
        let value = info.variable().and_then(|constant| constant.value.as_ref());
        let Some(value) = value.filter(|_| {
            info.role == Role::Constant && self.file_of(info.class).language == Language::TypeScript
        }) else {
            return info.role.is_constant();
        };
        let work_out = || {
            let mut analyzer = Analyzer::new(self, info.class, Language::TypeScript);
            analyzer.place = Place { in_namespace: true, ..analyzer.place };
            analyzer.infer(value);
            let facts = &analyzer.facts;
            // Godot finds an autoload's constants in its script, with no instance.
            let mut classes = Vec::new();
            each::expressions(value, |part| match (&part.kind, facts.symbol(part)) {
                (ExpressionKind::Member { object, .. }, Symbol::Member(_))
                    if matches!(facts.symbol(object), Symbol::Autoload(_)) =>
                {
                    classes.push(object.id)
                }
                _ => {}
            });
            !each::any(value, |part| !classes.contains(&part.id) && self.needs_running(facts, part))
        };
        // A cycle is reported by itself.
        info.is_folded.get(true, work_out).unwrap_or(true)
    }

    /// Whether Godot cannot work this node out while it compiles, even if it can its operands.
    pub fn needs_running(&self, facts: &Facts, part: &Expression) -> bool {
        let is_other =
            |operand: &Expression| !facts.ty(operand).is_text() && !facts.ty(operand).is_dynamic();
        match (&part.kind, facts.symbol(part)) {
            (_, Symbol::Key) => true,
            (_, Symbol::Member(member)) => !self.is_folded(member),
            (_, Symbol::Autoload(_)) => true,
            (
                ExpressionKind::Lambda(_)
                | ExpressionKind::Template(_)
                | ExpressionKind::Sequence(_)
                | ExpressionKind::Await(_),
                _,
            ) => true,
            (ExpressionKind::Index { object, index }, _) => {
                matches!(facts.ty(object), Ty::Meta(_)) && facts.ty(index).is_numeric()
            }
            // Godot folds no operator on a container's literal, though it does on a constant that holds one.
            (ExpressionKind::Binary { left, right, .. }, _)
                if left.is_container() || right.is_container() =>
            {
                true
            }
            (ExpressionKind::Call { callee, arguments }, _) if facts.operation(part).is_some() => {
                arguments.items.len() > 1
                    || arguments.items.iter().any(Expression::is_container)
                    || matches!(&callee.kind, ExpressionKind::Member { object, .. } if object.is_container())
            }
            (
                ExpressionKind::Binary {
                    operator: BinaryOperator::Add,
                    left,
                    right,
                    spelling: Spelling::Operator,
                },
                _,
            ) => facts.ty(part).is_text() && (is_other(left) || is_other(right)),
            (ExpressionKind::Binary { left, right, .. }, _) => {
                part.is_logical()
                    && self.settings.is_modern
                    && [left, right].iter().any(|side| *facts.ty(side) != Ty::BOOL)
            }
            (ExpressionKind::Call { callee, arguments }, _) => match facts.symbol(callee) {
                Symbol::EngineClass(class) => {
                    class.name == "String"
                        && arguments.items.iter().any(|value| facts.ty(value).is_numeric())
                }
                Symbol::Global(function) => {
                    function.name.starts_with("rand")
                        || UNFOLDED.split(' ').any(|name| name == function.name)
                }
                // An object literal with computed keys.
                _ => {
                    !matches!(part.as_intrinsic(), Some((intrinsic::MERGE, [only])) if only.as_intrinsic().is_none())
                }
            },
            (
                ExpressionKind::Name(_) | ExpressionKind::Member { .. },
                Symbol::Unresolved
                | Symbol::External
                | Symbol::Global(_)
                | Symbol::Class(_)
                | Symbol::EngineClass(_)
                | Symbol::Enumerator
                | Symbol::Operator(_)
                | Symbol::Variant
                | Symbol::Engine(..),
            ) => false,
            (_, symbol) => symbol != Symbol::Unresolved,
        }
    }
}

impl<'a> Analyzer<'_, 'a> {
    /// The alias that an enum of strings has, which also stands for each of its values.
    pub fn string_enum(&self, name: &Name) -> Option<(FileId, &'a Alias)> {
        self.alias(name, name).filter(|(_, alias)| {
            alias.meaning.is_named("String") || matches!(alias.meaning.kind, TypeKind::Unknown)
        })
    }
}
