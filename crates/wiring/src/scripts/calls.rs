//! The engine's methods and properties that take a name or a path.

use gdts_core_ir::{BinaryOperator, Expression, ExpressionKind};
use gdts_sema::{Symbol, Ty};

use super::Manner::{self, Asked, Called, CalledRemotely, Indexed, Plain, Preloaded};
use super::Namespace::{self, Action, Animation, File, Group, Member, Node};
use super::gathering::{Gatherer, access_parts, call_parts};
use super::{Made, Mention, Route};
use crate::shape::Kind::{Method, Property, Signal};

/// The files that a game loads, and seldom writes.
const RESOURCES: &str =
    "tscn scn tres res gd gdshader png jpg jpeg webp svg wav ogg mp3 ogv ttf otf glb gltf obj";

/// Whether a string can only be meant as the whole path of a resource.
pub fn is_whole_path(text: &str) -> bool {
    let is_resource = |(_, extension): (&str, &str)| {
        RESOURCES.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
    };
    match text.split_once("://") {
        Some(("uid", id)) => !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        Some(("res", path)) => {
            path.rsplit_once('.').is_some_and(is_resource) && !path.contains(['%', '{', '*', '\n'])
        }
        _ => false,
    }
}

/// What a call does with one of its arguments.
enum Use {
    /// It looks the name up in its own object.
    Own(Namespace, Manner),
    /// In the object that is the argument before it.
    Other(Namespace, Manner),
    /// In objects that only the running game knows.
    Anyone(Namespace, Manner),
    Makes(Namespace),
}

/// The position of each argument that is a name. `class` is empty where it is not known.
fn uses(class: &str, name: &str, arguments: &[Expression]) -> Vec<(usize, Use)> {
    use Use::{Anyone, Makes, Other, Own};
    let after = |position: usize| arguments.len().saturating_sub(position + 1);
    let first = |what| vec![(0, what)];
    let is_read = |mode: &Expression| matches!(access_parts(mode), Some((_, "READ")));
    match (class, name) {
        (_, "get_node") => first(Own(Node, Plain)),
        (_, "get_node_or_null" | "has_node") => first(Own(Node, Asked)),
        ("Node" | "", "set_name") => first(Makes(Node)),

        ("Input", "get_axis" | "get_vector") => {
            (0..4).map(|position| (position, Anyone(Action, Plain))).collect()
        }
        ("InputMap", "add_action") => first(Makes(Action)),
        ("InputMap", "has_action") => first(Anyone(Action, Asked)),
        ("InputMap", "event_is_action") => vec![(1, Anyone(Action, Plain))],
        ("Input" | "InputMap" | "InputEvent" | "", _)
            if name.starts_with("is_action")
                || matches!(name, "get_action_strength" | "get_action_raw_strength")
                || !class.is_empty() && (name.starts_with("action_") || name == "erase_action") =>
        {
            first(Anyone(Action, Plain))
        }

        (_, "add_to_group") => first(Makes(Group)),
        ("SceneTree", "has_group") => first(Anyone(Group, Asked)),
        (
            "Node" | "SceneTree" | "",
            "is_in_group"
            | "remove_from_group"
            | "get_nodes_in_group"
            | "get_first_node_in_group"
            | "get_node_count_in_group"
            | "notify_group",
        ) => first(Anyone(Group, Plain)),
        ("SceneTree", "notify_group_flags") => vec![(1, Anyone(Group, Plain))],
        ("SceneTree", "call_group" | "call_group_flags" | "set_group" | "set_group_flags") => {
            let at = usize::from(name.ends_with("_flags"));
            let kind = if name.starts_with("call") { Method } else { Property };
            vec![(at, Anyone(Group, Plain)), (at + 1, Anyone(Member(kind), Plain))]
        }

        (
            _,
            "play"
            | "play_backwards"
            | "play_section"
            | "play_section_backwards"
            | "play_section_with_markers"
            | "play_with_capture"
            | "queue"
            | "get_animation"
            | "set_animation"
            | "set_current_animation"
            | "set_assigned_animation"
            | "set_autoplay",
        ) => first(Own(Animation, Plain)),
        (_, "set_blend_time" | "animation_set_next") => {
            vec![(0, Own(Animation, Plain)), (1, Own(Animation, Plain))]
        }
        (_, "has_animation") => first(Own(Animation, Asked)),
        (_, "add_animation") => first(Makes(Animation)),
        (_, "rename_animation" | "duplicate_animation") => vec![(1, Makes(Animation))],

        ("@", "preload") => first(Anyone(File, Preloaded)),
        ("@" | "ResourceLoader", "load" | "load_threaded_request" | "load_threaded_get")
        | ("SceneTree" | "", "change_scene_to_file")
        | ("FileAccess", "get_file_as_string" | "get_file_as_bytes")
        | ("Image", "load_from_file") => first(Anyone(File, Plain)),
        ("FileAccess", "open") if arguments.get(1).is_some_and(is_read) => {
            first(Anyone(File, Plain))
        }
        (_, "exists" | "file_exists" | "has_cached") => first(Anyone(File, Asked)),
        ("ResourceSaver", "save") | ("DirAccess", "copy" | "copy_absolute" | "rename") => {
            vec![(1, Makes(File))]
        }
        ("FileAccess", "open") | (_, "take_over_path") => first(Makes(File)),
        _ if name.starts_with("save") => first(Makes(File)),

        (
            "Object" | "Node" | "",
            "call" | "call_deferred" | "call_thread_safe" | "call_deferred_thread_group",
        ) => first(Own(Member(Method), Called(Some(after(0))))),
        ("Object" | "", "callv") => {
            let count = arguments.get(1).and_then(|list| match &list.kind {
                ExpressionKind::Array(items) => Some(items.items.len()),
                _ => None,
            });
            first(Own(Member(Method), Called(count)))
        }
        ("Node" | "", "rpc") => first(Own(Member(Method), CalledRemotely(after(0)))),
        ("Node" | "", "rpc_id") => vec![(1, Own(Member(Method), CalledRemotely(after(1))))],
        ("Node", "rpc_config") => first(Own(Member(Method), Plain)),
        ("Node", "propagate_call") => first(Anyone(Member(Method), Plain)),
        ("@", "Callable") | ("Callable", "create") => vec![(1, Other(Member(Method), Plain))],
        (_, "has_method") => first(Own(Member(Method), Asked)),

        ("Object" | "", "emit_signal") => first(Own(Member(Signal), Called(Some(after(0))))),
        ("Object" | "", "connect" | "disconnect" | "is_connected") => {
            first(Own(Member(Signal), Plain))
        }
        ("@", "Signal") => vec![(1, Other(Member(Signal), Plain))],
        (_, "has_signal" | "has_user_signal") => first(Own(Member(Signal), Asked)),
        (_, "add_user_signal") => first(Makes(Member(Signal))),

        ("Object", "set")
        | (
            "Object" | "Node" | "",
            "set_deferred" | "set_thread_safe" | "set_deferred_thread_group",
        ) => first(Own(Member(Property), Plain)),
        // Without a type it may be a dictionary's, so only a node that is found counts.
        ("", "set") => first(Own(Member(Property), Called(None))),
        ("Object" | "", "set_indexed" | "get_indexed") => first(Own(Member(Property), Indexed)),
        ("Object", "get") => first(Own(Member(Property), Asked)),
        ("Tween" | "", "tween_property") => vec![(1, Other(Member(Property), Indexed))],
        ("UndoRedo" | "EditorUndoRedoManager", "add_do_property" | "add_undo_property") => {
            vec![(1, Other(Member(Property), Plain))]
        }
        _ => Vec::new(),
    }
}

impl Gatherer<'_> {
    /// A call of anything but a script's own function.
    pub fn call(&mut self, call: &Expression, callee: Symbol) {
        let Some((object, name, arguments)) = call_parts(call) else { return };
        let ty = object.map(|object| self.facts.ty(object).without_null());
        let class = match (callee, &ty) {
            (Symbol::Engine(class, _), _) => class.name,
            (Symbol::Global(_) | Symbol::EngineClass(_), _) => "@",
            (_, Some(ty)) if !ty.is_dynamic() && !ty.is_object() => return,
            _ => "",
        };
        match name {
            "emit" | "emit_signal" => self.emission(call, object, name, arguments),
            "set_script" => self.found.changes_scripts = true,
            "add_animation_library" | "set_sprite_frames" => self.reanimate(object),
            "reparent" | "remove_child" | "replace_by" => self.found.moves_nodes = true,
            "rpc_config" => self.found.configures_remote_calls = true,
            // The engine then names a node after its class.
            "new" => {
                if let Ty::Engine(made) = self.facts.ty(call) {
                    self.found.strings.push(made.name.to_owned());
                }
            }
            "add_child" | "add_sibling" if arguments.len() > 1 => {
                self.found.made.push((Node, Made::Between(String::new(), String::new())));
            }
            _ => {}
        }
        for (position, what) in uses(class, name, arguments) {
            let Some(argument) = arguments.get(position) else { continue };
            match what {
                Use::Own(namespace, manner) => self.mention(namespace, argument, object, manner),
                Use::Other(namespace, manner) => {
                    self.mention(namespace, argument, arguments.first(), manner)
                }
                Use::Makes(namespace) => self.make(namespace, argument),
                Use::Anyone(namespace, manner) => {
                    let node = self.program.api.class("Node").map_or(Ty::Variant, Ty::Engine);
                    let (class, span) = (self.facts.place(call).class, argument.span);
                    let (text, route) = (String::new(), Route::Unknown);
                    self.mention_in(
                        argument,
                        &Mention { namespace, text, span, class, route, ty: node, manner },
                    );
                }
            }
        }
    }

    fn reanimate(&mut self, node: Option<&Expression>) {
        self.found.reanimated.insert(node.map_or(Route::This, |node| self.route(node)));
    }

    fn emission(
        &mut self,
        call: &Expression,
        object: Option<&Expression>,
        method: &str,
        arguments: &[Expression],
    ) {
        let (signal, passed) = match (method, object, arguments) {
            ("emit", Some(signal), _) => (self.facts.symbol(signal), arguments),
            ("emit_signal", _, [name, passed @ ..]) => {
                let own = Ty::Script(self.facts.place(call).class);
                let sender = object.map_or(&own, |object| self.facts.ty(object));
                (self.program.access(sender, &self.text(name).unwrap_or_default(), false).0, passed)
            }
            _ => return,
        };
        if let Symbol::Member(signal) = signal {
            let types = passed.iter().map(|argument| self.facts.ty(argument).clone());
            self.found.emitted.push((signal, types.collect()));
        }
    }

    /// An assignment to a property of the engine's, or of an object of no known class.
    pub fn property(&mut self, object: Option<&Expression>, name: &str, value: &Expression) {
        let ty = object.map(|object| self.facts.ty(object).without_null());
        match (name, &ty) {
            (_, Some(ty)) if !ty.is_dynamic() && !ty.is_object() => {}
            ("name", _) => self.make(Node, value),
            ("script", _) => self.found.changes_scripts = true,
            ("sprite_frames" | "libraries", _) => self.reanimate(object),
            ("animation" | "current_animation" | "assigned_animation" | "autoplay", _) => {
                self.mention(Animation, value, object, Plain);
            }
            ("action", Some(Ty::Engine(_))) => self.mention(Action, value, object, Plain),
            _ => {}
        }
    }

    pub fn operation(&mut self, operator: BinaryOperator, left: &Expression, right: &Expression) {
        match (operator, access_parts(left)) {
            (BinaryOperator::In, _)
                if left.as_string().is_some() && !self.facts.ty(right).is_container() =>
            {
                for kind in [Property, Method, Signal] {
                    self.mention(Member(kind), left, Some(right), Asked);
                }
            }
            (
                BinaryOperator::Equal | BinaryOperator::NotEqual,
                Some((object, "animation" | "current_animation" | "assigned_animation")),
            ) if !matches!(self.facts.symbol(left), Symbol::Local(_) | Symbol::Member(_)) => {
                self.mention(Animation, right, object, Plain);
            }
            _ => {}
        }
    }
}
