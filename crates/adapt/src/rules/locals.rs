//! The names of locals and parameters.
//!
//! Raising adds a `$` to a name that TypeScript reserves or that would hide a global. Lowering takes
//! it off, and renames what GDScript would refuse: a keyword, or a local that hides another.

use gdts_core_ir::read::{self, Visitor};
use gdts_core_ir::*;
use gdts_rewrite::Names;
use gdts_sema::{Facts, Language, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, walk};

/// The declaration that a node refers to, if it is a local's.
fn declaration(facts: &Facts, node: NodeId) -> NodeId {
    match facts.get(node).symbol {
        Symbol::Local(local) => local,
        _ => node,
    }
}

fn rename(facts: &Facts, member: &mut Member, new_names: &FxHashMap<NodeId, Name>) {
    if new_names.is_empty() {
        return;
    }
    let apply = |node, name: &mut Name| {
        new_names.get(&declaration(facts, node)).into_iter().for_each(|new| name.clone_from(new))
    };
    walk::variables(member, |variable| apply(variable.id, &mut variable.name));
    walk::expressions(member, |expression| {
        if let ExpressionKind::Name(name) = &mut expression.kind {
            apply(expression.id, name);
        }
    });
    walk::written_types(member, |written| {
        if let TypeKind::Named { path, .. } = &mut written.kind {
            path.iter_mut().take(1).for_each(|root| apply(written.id, root));
        }
    });
}

/// The id of the variable that is the member itself.
pub fn own_variable(member: &Member) -> Option<NodeId> {
    match &member.kind {
        MemberKind::Field(Field { variable, .. }) | MemberKind::Constant(variable) => {
            Some(variable.id)
        }
        _ => None,
    }
}

pub fn raise(context: &Context, module: &mut Module) {
    let facts = context.facts;
    walk::leaf_members(module, |member| {
        let is_local = |node| matches!(facts.get(node).symbol, Symbol::Local(_));
        let mut globals = FxHashSet::from_iter([Name::from("bool")]);
        let (own, mut locals) = (own_variable(member), Vec::new());
        each::nodes(member, |node| match node {
            each::Node::Expression(expression) => match &expression.kind {
                ExpressionKind::Name(name) if !is_local(expression.id) => {
                    globals.insert(name.clone());
                }
                ExpressionKind::Text { kind: TextKind::Name | TextKind::Path, .. } => {
                    globals.extend(["StringName", "NodePath"].map(Name::from))
                }
                _ => {}
            },
            each::Node::Type(written) => match &written.kind {
                TypeKind::Named { path, .. } if !is_local(written.id) => {
                    globals.extend(path.first().cloned())
                }
                _ => {}
            },
            each::Node::Variable(Variable { id, name, .. }) if Some(*id) != own => {
                locals.push((*id, name.clone()))
            }
            _ => {}
        });
        locals.retain(|(_, name)| {
            names::is_typescript_reserved(name) || globals.contains(name) || name == "GodotObject"
        });
        let escaped = locals.into_iter().map(|(id, name)| (id, names::escape(&name))).collect();
        rename(facts, member, &escaped);
    });
}

pub fn lower(context: &Context, module: &mut Module) {
    let mut made_up = Names::for_members(module).counted();
    walk::leaf_members(module, |member| {
        name_temporaries(context, &mut made_up, member);
        let mut scopes = Scopes {
            context,
            declared: Vec::new(),
            visible: FxHashMap::default(),
            new_names: FxHashMap::default(),
        };
        scopes.member(member);
        let new_names = scopes.new_names;
        rename(context.facts, member, &new_names);
    });
}

/// A tagged name is that of one variable, though a fall-through may have copied its declaration.
fn name_temporaries(context: &Context, made_up: &mut Names, member: &mut Member) {
    let (own, mut wanted) = (own_variable(member), Vec::new());
    each::variables(member, |variable| {
        wanted.extend(
            (Some(variable.id) != own && names::untagged(&variable.name).is_some())
                .then(|| (variable.name.clone(), variable.id)),
        )
    });
    if wanted.is_empty() {
        return;
    }
    made_up.enter(member);
    let mut renamed = FxHashMap::default();
    for (tagged, id) in wanted {
        // Godot warns of a local that hides a member or a global.
        let is_free = |name: &str| {
            context
                .program
                .lookup(Language::GdScript, context.facts.get(id).place, name, false)
                .symbol
                == Symbol::Unresolved
        };
        let plain = names::untagged(&tagged).unwrap_or_default().replace('$', "");
        renamed
            .entry(tagged)
            .or_insert_with(|| context.note_fresh(made_up.fresh_where(&plain, is_free)));
    }
    let rename =
        |name: &mut Name| renamed.get(name).into_iter().for_each(|new| name.clone_from(new));
    walk::variables(member, |variable| rename(&mut variable.name));
    walk::expressions(member, |part| {
        if let ExpressionKind::Name(name) = &mut part.kind {
            rename(name)
        }
    });
}

/// Follows GDScript's scopes, in which a local is visible from below its declaration.
struct Scopes<'c, 'p, 'a> {
    context: &'c Context<'p, 'a>,
    /// The locals in scope, oldest first, by the names that they were declared with.
    declared: Vec<(Name, NodeId)>,
    /// Those of them that still have each name.
    visible: FxHashMap<Name, Vec<NodeId>>,
    new_names: FxHashMap<NodeId, Name>,
}

impl Scopes<'_, '_, '_> {
    fn declare(&mut self, variable: &Variable, may_shadow: bool) {
        let mut name = variable.name.clone();
        if name.contains('$') {
            name = names::unescape(&name).replace('$', "_").into();
        }
        let is_taken =
            !may_shadow && self.visible.get(&name).is_some_and(|others| !others.is_empty());
        if is_taken
            || names::is_gdscript_keyword(&name)
            || name.is_empty()
            || variable.name.trim_end_matches('$').contains('$')
        {
            name = self.context.fresh_name(if name.trim_matches('_').is_empty() {
                "_unused"
            } else {
                &name
            });
        }
        if name != variable.name {
            self.new_names.insert(variable.id, name.clone());
        }
        self.visible.entry(name.clone()).or_default().push(variable.id);
        self.declared.push((name, variable.id));
    }

    /// Renames the locals that stand between a name and what it refers to.
    fn uncover(&mut self, node: NodeId, name: &str) {
        let meant = declaration(self.context.facts, node);
        let Some(namesakes) =
            self.visible.get_mut(self.new_names.get(&meant).map_or(name, Name::as_str))
        else {
            return;
        };
        while let Some(hiding) = namesakes.pop_if(|local| *local != meant) {
            self.new_names.insert(hiding, self.context.fresh_name(names::unescape(name)));
        }
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let count = self.declared.len();
        visit(self);
        for (name, id) in self.declared.drain(count..).rev() {
            self.visible
                .get_mut(&name)
                .and_then(|namesakes| namesakes.pop_if(|local| *local == id));
        }
    }
}

impl Visitor for Scopes<'_, '_, '_> {
    fn member(&mut self, member: &Member) {
        if let MemberKind::Signal { parameters: Some(parameters), .. } = &member.kind {
            parameters.items.iter().for_each(|parameter| self.declare(&parameter.variable, true));
        } else {
            read::walk_member(self, member);
        }
    }

    fn function(&mut self, function: &Function) {
        self.scoped(|scopes| {
            function.returns.iter().for_each(|returns| scopes.written_type(returns));
            for parameter in &function.parameters.items {
                scopes.variable(&parameter.variable);
                scopes.declare(&parameter.variable, true);
            }
            function.body.iter().for_each(|body| scopes.block(body));
        });
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|scopes| read::walk_block(scopes, block));
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Variable(variable) | StatementKind::Constant(variable) => {
                self.variable(variable);
                self.declare(variable, false);
            }
            StatementKind::For { variable, iterable, body } => self.scoped(|scopes| {
                scopes.expression(iterable);
                scopes.declare(variable, false);
                scopes.block(body);
            }),
            _ => read::walk_statement(self, statement),
        }
    }

    fn written_type(&mut self, written: &Type) {
        if let TypeKind::Named { path, .. } = &written.kind {
            // Only the engine's types are written where the TypeScript did not name them.
            let api = self.context.program.api;
            path.iter()
                .take(1)
                .filter(|root| api.class(root).is_some())
                .for_each(|root| self.uncover(written.id, root));
        }
        read::walk_type(self, written);
    }

    fn arm(&mut self, arm: &Arm) {
        self.scoped(|scopes| {
            arm.patterns.iter().for_each(|pattern| scopes.pattern(pattern));
            arm.bindings().into_iter().for_each(|binding| scopes.declare(binding, false));
            arm.guard.iter().for_each(|guard| scopes.expression(guard));
            scopes.block(&arm.body);
        });
    }

    fn expression(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Name(name) => self.uncover(expression.id, name),
            // A local hides no function from a call.
            ExpressionKind::Call { callee, arguments } if callee.as_name().is_some() => {
                read::walk_expressions(self, &arguments.items)
            }
            _ => read::walk_expression(self, expression),
        }
    }
}
