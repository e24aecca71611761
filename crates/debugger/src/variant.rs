//! Godot's values, in the binary form that its debugger sends.

use std::sync::Arc;

/// A level takes only eight bytes, so the length of a message is no bound on the recursion.
const DEEPEST: usize = 256;
/// In a header: the numbers have 64 bits, or the object is only an id.
const WIDE: u32 = 1 << 16;

pub const OBJECT: i64 = 24;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Arc<str>),
    Name(Arc<str>),
    Path(Arc<str>),
    /// A vector, a colour or the like: its type, and its fields in the order of its constructor.
    Struct(&'static str, Arc<[(&'static str, Value)]>),
    Object(i64),
    /// An object that Godot names by its file.
    Resource(Arc<str>),
    /// The name of the array's type, and its items.
    Array(&'static str, Arc<[Value]>),
    Bytes(Arc<[u8]>),
    Dictionary(Arc<[(Value, Value)]>),
    /// What Godot tells too little of, such as a callable, and how to show it.
    Opaque(Arc<str>),
    /// Why Godot has not sent a value.
    Missing(&'static str),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn array(items: impl Into<Arc<[Self]>>) -> Self {
        Self::Array("Array", items.into())
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Name(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(_, items) = self { Some(items) } else { None }
    }

    /// How many items an array of any kind has.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Bytes(bytes) => Some(bytes.len()),
            _ => self.as_array().map(<[Self]>::len),
        }
    }

    pub fn item(&self, index: usize) -> Option<Self> {
        match self {
            Self::Bytes(bytes) => bytes.get(index).map(|byte| Self::Int((*byte).into())),
            _ => self.as_array()?.get(index).cloned(),
        }
    }

    /// Writes the types that commands are made of, and any other as `null`.
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        let mut words = |words: [u32; 2]| bytes.extend(words.map(u32::to_le_bytes).as_flattened());
        match self {
            Self::Bool(truth) => words([1, (*truth).into()]),
            Self::Int(number) => {
                bytes.extend((2 | WIDE).to_le_bytes());
                bytes.extend(number.to_le_bytes());
            }
            Self::Text(text) => {
                words([4, text.len() as u32]);
                bytes.extend(text.as_bytes());
                bytes.resize(bytes.len().next_multiple_of(4), 0);
            }
            Self::Array(_, items) => {
                words([28, items.len() as u32]);
                items.iter().for_each(|item| item.encode(bytes));
            }
            _ => bytes.extend([0; 4]),
        }
    }

    /// No count in the bytes is trusted, so the value is at most some times their size.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        Reader(bytes).value(0)
    }
}

#[derive(Clone, Copy)]
enum Number {
    Int32,
    Int64,
    Float32,
    Float64,
}

fn structure<const COUNT: usize>(
    name: &'static str,
    names: [&'static str; COUNT],
    mut field: impl FnMut() -> Option<Value>,
) -> Option<Value> {
    let fields = names.into_iter().map(|name| Some((name, field()?)));
    Some(Value::Struct(name, fields.collect::<Option<_>>()?))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        let taken;
        (taken, self.0) = self.0.split_first_chunk()?;
        Some(*taken)
    }

    fn word(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    /// The top bit of a count is a flag.
    fn count(&mut self) -> Option<u32> {
        Some(self.word()? & (u32::MAX >> 1))
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.word()? as usize;
        let padded;
        (padded, self.0) = self.0.split_at_checked(length.checked_next_multiple_of(4)?)?;
        padded.get(..length)
    }

    fn text(&mut self) -> Option<Arc<str>> {
        Some(String::from_utf8_lossy(self.bytes()?).trim_end_matches('\0').into())
    }

    /// Each item takes some bytes, so a false count fails when they run out.
    fn list<T>(&mut self, count: u32, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..count {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn array(
        &mut self,
        name: &'static str,
        item: impl Fn(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let count = self.count()?;
        Some(Value::Array(name, self.list(count, item)?.into()))
    }

    fn number(&mut self, kind: Number) -> Option<Value> {
        Some(match kind {
            Number::Int32 => Value::Int(i32::from_le_bytes(self.take()?).into()),
            Number::Int64 => Value::Int(i64::from_le_bytes(self.take()?)),
            Number::Float32 => Value::Float(f32::from_le_bytes(self.take()?).into()),
            Number::Float64 => Value::Float(f64::from_le_bytes(self.take()?)),
        })
    }

    fn vector(&mut self, size: usize, kind: Number) -> Option<Value> {
        let name = |whole, real| if matches!(kind, Number::Int32) { whole } else { real };
        let number = || self.number(kind);
        match size {
            2 => structure(name("Vector2i", "Vector2"), ["x", "y"], number),
            3 => structure(name("Vector3i", "Vector3"), ["x", "y", "z"], number),
            _ => structure(name("Vector4i", "Vector4"), ["x", "y", "z", "w"], number),
        }
    }

    fn colour(&mut self) -> Option<Value> {
        structure("Color", ["r", "g", "b", "a"], || self.number(Number::Float32))
    }

    /// It is sent by rows, and its fields are its columns.
    fn basis(&mut self, real: Number) -> Option<Value> {
        let (cells, mut columns) = (self.list(9, |reader| reader.number(real))?, 0..);
        structure("Basis", ["x", "y", "z"], || {
            let mut column = cells.iter().skip(columns.next()?).step_by(3).cloned();
            structure("Vector3", ["x", "y", "z"], || column.next())
        })
    }

    fn node_path(&mut self) -> Option<Value> {
        let (names, properties, flags) = (self.count()?, self.word()?, self.word()?);
        let root = if flags & 1 == 0 { "" } else { "/" };
        let mut parts = vec![format!("{root}{}", self.list(names, Self::text)?.join("/")).into()];
        parts.extend(self.list(properties, Self::text)?);
        Some(Value::Path(parts.join(":").into()))
    }

    /// Two bits of a container's header say how the type of its items is written.
    fn skip_item_type(&mut self, bits: u32) -> Option<()> {
        match bits & 3 {
            0 => Some(()),
            1 => self.word().map(drop),
            _ => self.bytes().map(drop),
        }
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        use Number::{Float32, Float64, Int32, Int64};
        let header = self.word().filter(|_| depth < DEEPEST)?;
        let is_wide = header & WIDE != 0;
        let (whole, real) = if is_wide { (Int64, Float64) } else { (Int32, Float32) };
        match header & 0xff {
            0 => Some(Value::Null),
            1 => Some(Value::Bool(self.word()? != 0)),
            2 => self.number(whole),
            3 => self.number(real),
            4 => self.text().map(Value::Text),
            5 => self.vector(2, real),
            6 => self.vector(2, Int32),
            7 => structure("Rect2", ["position", "size"], || self.vector(2, real)),
            8 => structure("Rect2i", ["position", "size"], || self.vector(2, Int32)),
            9 => self.vector(3, real),
            10 => self.vector(3, Int32),
            11 => structure("Transform2D", ["x", "y", "origin"], || self.vector(2, real)),
            12 => self.vector(4, real),
            13 => self.vector(4, Int32),
            14 => structure("Plane", ["x", "y", "z", "d"], || self.number(real)),
            15 => structure("Quaternion", ["x", "y", "z", "w"], || self.number(real)),
            16 => structure("AABB", ["position", "size"], || self.vector(3, real)),
            17 => self.basis(real),
            18 => {
                let fields = [("basis", self.basis(real)?), ("origin", self.vector(3, real)?)];
                Some(Value::Struct("Transform3D", fields.into()))
            }
            19 => structure("Projection", ["x", "y", "z", "w"], || self.vector(4, real)),
            20 => self.colour(),
            21 => self.text().map(Value::Name),
            22 => self.node_path(),
            23 => Some(Value::Opaque(format!("RID({})", u64::from_le_bytes(self.take()?)).into())),
            // The debugger never sends a whole object.
            24 if is_wide => match i64::from_le_bytes(self.take()?) {
                0 => Some(Value::Null),
                id => Some(Value::Object(id)),
            },
            25 => Some(Value::Opaque("Callable".into())),
            26 => {
                let (name, _owner) = (self.text()?, self.take::<8>()?);
                Some(Value::Opaque(format!("Signal({name})").into()))
            }
            27 => {
                self.skip_item_type(header >> 16)?;
                self.skip_item_type(header >> 18)?;
                let count = self.count()?;
                let entry =
                    |reader: &mut Self| Some((reader.value(depth + 1)?, reader.value(depth + 1)?));
                Some(Value::Dictionary(self.list(count, entry)?.into()))
            }
            28 => {
                self.skip_item_type(header >> 16)?;
                self.array("Array", |reader| reader.value(depth + 1))
            }
            29 => Some(Value::Bytes(self.bytes()?.into())),
            30 => self.array("PackedInt32Array", |reader| reader.number(Int32)),
            31 => self.array("PackedInt64Array", |reader| reader.number(Int64)),
            32 => self.array("PackedFloat32Array", |reader| reader.number(Float32)),
            33 => self.array("PackedFloat64Array", |reader| reader.number(Float64)),
            34 => self.array("PackedStringArray", |reader| reader.text().map(Value::Text)),
            35 => self.array("PackedVector2Array", |reader| reader.vector(2, real)),
            36 => self.array("PackedVector3Array", |reader| reader.vector(3, real)),
            37 => self.array("PackedColorArray", Self::colour),
            38 => self.array("PackedVector4Array", |reader| reader.vector(4, real)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(words: impl IntoIterator<Item = u32>) -> Option<Value> {
        Value::decode(&words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    }

    #[test]
    fn a_command_reads_back_and_no_part_of_it_does() {
        let data = Value::array([Value::text("res://é.gd"), Value::Int(-7), Value::Bool(true)]);
        let command = Value::array([Value::text("breakpoint"), Value::Null, data]);
        let mut bytes = Vec::new();
        command.encode(&mut bytes);
        assert_eq!(Value::decode(&bytes), Some(command));
        assert!((0..bytes.len()).all(|end| Value::decode(&bytes[..end]).is_none()));
    }

    #[test]
    fn a_false_count_is_not_believed() {
        for kind in [4, 21, 22, 26].into_iter().chain(27..=38) {
            assert_eq!(decoded([kind, u32::MAX, 0, 0]), None, "type {kind}");
        }
    }

    #[test]
    fn depth_is_limited() {
        let nested = |depth| decoded(std::iter::repeat_n([28, 1], depth).flatten().chain([0]));
        assert!(nested(DEEPEST - 1).is_some());
        assert!(nested(1_000_000).is_none());
    }

    fn parts(value: &Value) -> usize {
        1 + match value {
            Value::Array(_, items) => items.iter().map(parts).sum(),
            Value::Struct(_, fields) => fields.iter().map(|(_, field)| parts(field)).sum(),
            Value::Dictionary(entries) => {
                entries.iter().map(|(key, value)| parts(key) + parts(value)).sum()
            }
            _ => 0,
        }
    }

    #[test]
    fn random_words_give_no_more_values_than_they_pay_for() {
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let length = random.usize(1..40);
            let word = |_| match random.u8(..8) {
                0 => random.u32(..),
                1..4 => random.u32(..4),
                4 => random.u32(..40) | random.u32(..16) << 16,
                _ => random.u32(..40),
            };
            if let Some(value) = decoded((0..length).map(word)) {
                assert!(parts(&value) <= 2 * length, "{value:?}");
                read += 1;
            }
        }
        assert!(read > 5_000, "{read}");
    }
}
