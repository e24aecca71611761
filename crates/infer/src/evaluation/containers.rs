//! What goes into arrays and dictionaries, and what comes out. Each is known by the expression that made it.

use gdts_core_ir::*;
use gdts_sema::Ty;

use super::{Evaluation, Seen};
use crate::cells::Cell;
use crate::uses::Use;
use crate::value::{Atom, Site, Value};

impl Evaluation<'_, '_> {
    pub fn array(&mut self, id: NodeId, items: &[Expression]) -> Value {
        let elements =
            items.iter().fold(Value::default(), |all, item| all.with(&self.expression(item).value));
        if items.is_empty() {
            Value::atom(Atom::Array(self.site(id)))
        } else {
            self.array_of(id, &elements)
        }
    }

    pub fn array_of(&mut self, id: NodeId, elements: &Value) -> Value {
        self.feed(Cell::Elements(self.site(id)), elements);
        Value::atom(Atom::Array(self.site(id)))
    }

    pub fn dictionary(&mut self, id: NodeId, entries: &[Entry]) -> Value {
        let whole = Value::atom(Atom::Dictionary(self.site(id)));
        for Entry { key, value, .. } in entries {
            let (given, seen) = (self.expression(key), self.expression(value));
            let name = self.constant_text(key).map(Name::from);
            self.put(&whole, name.as_deref(), &given.value, &seen);
        }
        whole
    }

    pub fn note_index(&mut self, owner: &Seen, key: &Seen) {
        let (owners, keys) = (owner.value.types(), key.value.types());
        self.note(owner, Use::Indexed(keys.iter().any(Ty::is_text)));
        let has_positions = !owners.is_empty()
            && !owner.value.is_open
            && owners.iter().all(|ty| matches!(ty, Ty::Array(_)) || ty.is_packed());
        if has_positions {
            self.note(key, Use::Into(Ty::INT));
        }
        let takes = |program, ty: &Ty| match ty {
            Ty::Dictionary(_) => !ty.has_element_type(),
            _ => {
                Use::Indexed(false).allows(program, std::slice::from_ref(ty))
                    && keys.iter().all(Ty::is_integer)
            }
        };
        self.suspect_unless(|this| owners.iter().all(|ty| takes(this.program, ty)));
    }

    /// `owner[key] = seen`, where `name` is the key if it is written out.
    pub fn put(&mut self, owner: &Value, name: Option<&str>, key: &Value, seen: &Seen) {
        for atom in owner.present() {
            match atom {
                Atom::Array(site) => self.feed(Cell::Elements(*site), &seen.value),
                Atom::Dictionary(site) => {
                    self.feed(Cell::Keys(*site), key);
                    self.feed(Cell::Elements(*site), &seen.value);
                    self.feed(
                        name.map_or(Cell::Rest(*site), |name| Cell::Entry(*site, name.into())),
                        &seen.value,
                    );
                }
                Atom::Plain(ty @ Ty::Dictionary(_)) => self.pass_as(seen, &ty.under(None)),
                Atom::Plain(ty) => self.pass_as(seen, &self.program.element(ty)),
                _ => {}
            }
        }
    }

    fn content(&mut self, cell: Cell) -> Seen {
        Seen { value: self.read(&cell).unproven(), origins: [cell].into() }
    }

    fn entry(&mut self, site: Site, name: &str) -> Seen {
        let rest = self.read(&Cell::Rest(site));
        let cell = Cell::Entry(site, name.into());
        // Whatever is stored under a computed key may be stored under this one.
        if !self.solution.table.blank.covers(&rest) {
            self.write(cell.clone(), &rest);
        }
        Seen { value: self.read(&cell).unproven(), origins: [Cell::Elements(site)].into() }
    }

    /// `owner[key]`, where `name` is the key if it is written out.
    pub fn take(&mut self, owner: &Value, name: Option<&str>) -> Seen {
        let mut seen = Seen::from(owner.emptied());
        for atom in owner.present() {
            seen.join(match (atom, name) {
                (Atom::Dictionary(site), Some(name)) => self.entry(*site, name),
                (Atom::Array(site) | Atom::Dictionary(site), _) => {
                    self.content(Cell::Elements(*site))
                }
                (Atom::Plain(ty @ Ty::Dictionary(_)), _) => Value::of(&ty.under(None)).into(),
                (Atom::Plain(Ty::Array(element)), _) => Value::of(element).into(),
                (Atom::Plain(Ty::Value(own)), None) => {
                    Value::of(&self.program.indexed_value(own)).into()
                }
                _ => Value::open().into(),
            });
        }
        seen
    }

    /// What a `for` over the value gives.
    pub fn iterate(&mut self, whole: &Value) -> Seen {
        let mut seen = Seen::from(whole.emptied());
        for atom in whole.present() {
            seen.join(match atom {
                Atom::Array(site) => self.content(Cell::Elements(*site)),
                Atom::Dictionary(site) => self.content(Cell::Keys(*site)),
                _ => Value::of(&self.program.element(&atom.ty().unwrap_or_default())).into(),
            });
        }
        let is_iterable =
            |ty: &Ty| ty.is_container() || ty.is_packed() || [Ty::INT, Ty::STRING].contains(ty);
        self.suspect_unless(|_| whole.types().iter().all(is_iterable));
        seen
    }

    /// A call of one of `Array`'s or `Dictionary`'s methods, if that moves elements. `name` is its first argument, if a text.
    pub fn container_call(
        &mut self,
        id: NodeId,
        whole: &Value,
        method: &str,
        name: Option<&str>,
        given: &[Seen],
    ) -> Option<Seen> {
        let is_array = matches!(whole.present().next()?.ty()?, Ty::Array(_));
        let nothing = || Value::of(&Ty::Void).into();
        Some(match (method, given) {
            ("append" | "push_back" | "push_front" | "fill", [item])
            | ("insert" | "set", [_, item])
                if is_array =>
            {
                self.put(whole, None, &Value::default(), item);
                return None;
            }
            ("resize", _) => {
                self.put(
                    &whole.clone().filtered(|atom| matches!(atom, Atom::Array(_))),
                    None,
                    &Value::default(),
                    &Value::atom(Atom::Unset).into(),
                );
                return None;
            }
            ("append_array" | "assign", [other]) if is_array => {
                let items = self.iterate(&other.value).value;
                self.put(whole, None, &Value::default(), &items.into());
                return None;
            }
            ("merge" | "merged" | "assign", [other, ..]) => {
                let (keys, values) = (self.iterate(&other.value), self.take(&other.value, None));
                self.put(whole, None, &keys.value, &values.value.into());
                if method == "merged" { whole.clone().into() } else { nothing() }
            }
            ("set" | "get_or_add", [key, item]) => {
                self.put(whole, name, &key.value, item);
                if method == "set" { Value::of(&Ty::BOOL) } else { self.take(whole, name).value }
                    .into()
            }
            ("get", [_, rest @ ..]) => {
                let absent = rest
                    .first()
                    .map_or_else(|| Value::of(&Ty::Null), |default| default.value.clone());
                self.take(whole, name).value.with(&absent).unproven().into()
            }
            ("front" | "back" | "pick_random" | "pop_back" | "pop_front", _) => {
                let seen = self.iterate(whole);
                Seen { value: seen.value.unproven(), ..seen }
            }
            ("pop_at" | "min" | "max", _) => self.iterate(whole).value.unproven().into(),
            ("duplicate" | "duplicate_deep" | "slice", _) => whole.clone().into(),
            ("keys" | "values", _) => {
                let parts =
                    if method == "keys" { self.iterate(whole) } else { self.take(whole, None) };
                self.array_of(id, &parts.value).into()
            }
            (
                "filter" | "map" | "any" | "all" | "find_custom" | "rfind_custom" | "sort_custom"
                | "reduce",
                [function, rest @ ..],
            ) => {
                let element = Seen::from(self.iterate(whole).value);
                let passed = match method {
                    "sort_custom" => vec![element.clone(), element],
                    "reduce" => vec![
                        Value::open().with(&rest.first().unwrap_or(&element).value).into(),
                        element,
                    ],
                    _ => vec![element],
                };
                let result = self.invoke(&function.value, &passed);
                match method {
                    "filter" => whole.clone().into(),
                    "map" => self.array_of(id, &result).into(),
                    "reduce" => result
                        .with(&rest.first().map_or_else(Value::open, |first| first.value.clone()))
                        .unproven()
                        .into(),
                    "sort_custom" => nothing(),
                    "any" | "all" => Value::of(&Ty::BOOL).into(),
                    _ => Value::of(&Ty::INT).into(),
                }
            }
            _ => return None,
        })
    }
}
