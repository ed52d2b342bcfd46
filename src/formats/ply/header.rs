//! A PLY header, and what each property in it is for.

use crate::formats::fault::{Parsed, quoted, refuse, require};
use crate::formats::fields::Fields;
use crate::formats::input::Input;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &[u8]) -> Parsed<Self> {
        Ok(match name {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => refuse!("{} is not a PLY type", quoted(name)),
        })
    }

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Coordinate(usize),
    Polygon,
    /// Triangle strips, with -1 between them.
    Strips,
    Unused,
}

pub(super) struct Property {
    /// The type of the length, if this is a list.
    pub length: Option<Scalar>,
    pub value: Scalar,
    pub role: Role,
}

pub(super) struct PlyElement {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl PlyElement {
    pub fn has(&self, role: Role) -> bool {
        self.properties.iter().any(|property| property.role == role)
    }

    fn add_property(&mut self, mut line: Fields<'_>) -> Parsed<()> {
        let mut word = || line.word().unwrap_or_default();
        let (length, value) = match word() {
            b"list" => (Some(Scalar::named(word())?), Scalar::named(word())?),
            name => (None, Scalar::named(name)?),
        };
        let role = match (self.name.as_str(), length, word()) {
            ("vertex", None, &[axis @ b'x'..=b'z']) => Role::Coordinate(usize::from(axis - b'x')),
            ("face", Some(_), b"vertex_indices" | b"vertex_index") => Role::Polygon,
            ("tristrips", Some(_), b"vertex_indices" | b"vertex_index") => Role::Strips,
            _ => Role::Unused,
        };
        let role = if role != Role::Unused && self.has(role) { Role::Unused } else { role };
        self.properties.push(Property { length, value, role });
        Ok(())
    }

    fn check(&self, encoding: Encoding, file_size: usize) -> Parsed<()> {
        let Self { name, count, properties } = self;
        let least_size: usize = match encoding {
            Encoding::Text => 2,
            _ => properties.iter().map(|p| p.length.unwrap_or(p.value).size()).sum(),
        };
        require!(
            count.saturating_mul(least_size) <= file_size,
            "the header declares {count} of {}, but the file has only {file_size} bytes",
            quoted(name)
        );
        let has_position = (0..3).all(|axis| self.has(Role::Coordinate(axis)));
        require!(name != "vertex" || has_position, "the vertices lack one of the properties x, y and z");
        require!(name != "face" || self.has(Role::Polygon), "the faces have no list `vertex_indices`");
        Ok(())
    }
}

/// Reads the header, and gives the elements that have any data.
pub(super) fn read(input: &mut Input) -> Parsed<(Encoding, Vec<PlyElement>)> {
    let magic = input.record()?.and_then(|mut line| line.word());
    require!(magic.is_some_and(|word| word.eq_ignore_ascii_case(b"ply")), "a PLY file begins with `ply`");
    let (mut encoding, mut elements) = (None, Vec::<PlyElement>::new());
    loop {
        let Some(line) = input.line()? else { refuse!("the file ends before `end_header`") };
        let line = line.to_ascii_lowercase();
        let mut line = Fields::new(&line);
        require!(
            !input.ended_mid_line() || line.rest().starts_with(b"end_header"),
            "the file ends before `end_header`"
        );
        match line.word().unwrap_or_default() {
            b"format" => {
                encoding = Some(match line.word().unwrap_or_default() {
                    b"ascii" => Encoding::Text,
                    b"binary_little_endian" => Encoding::LittleEndian,
                    b"binary_big_endian" => Encoding::BigEndian,
                    other => refuse!("{} is not a PLY format", quoted(other)),
                });
            }
            b"element" => {
                let name = String::from_utf8_lossy(line.word().unwrap_or_default()).into_owned();
                elements.push(PlyElement { name, count: line.count()?, properties: Vec::new() });
            }
            b"property" => match elements.last_mut() {
                Some(element) => element.add_property(line)?,
                None => refuse!("a property comes before any element"),
            },
            b"end_header" => break,
            // Comments, which some exporters write without their keyword.
            _ => {}
        }
    }
    let Some(encoding) = encoding else { refuse!("the header has no `format` line") };
    elements.retain(|element| element.count > 0);
    elements.iter().try_for_each(|element| element.check(encoding, input.size()))?;
    elements.retain(|element| !element.properties.is_empty());
    Ok((encoding, elements))
}
