//! Stanford PLY, as text and in both byte orders.

mod header;

use std::io::{self, Write};
use std::path::Path;

use self::header::{Encoding, PlyElement, Property, Role, Scalar};
use super::builder::{Builder, Shape};
use super::fault::{Parsed, quoted, require};
use super::fields::vertex_index;
use super::input::Input;
use crate::{Place, Point, Progress};

pub(super) fn read(path: &Path, progress: &Progress) -> Parsed<Shape> {
    let mut input = Input::text(path, progress)?;
    let (encoding, elements) = header::read(&mut input).map_err(|fault| fault.at(input.place()))?;
    let total = |role| elements.iter().filter(|e| e.has(role)).map(|e| e.count).sum::<usize>();
    let vertices = total(Role::Coordinate(0));
    let builder = Builder::with_capacity(vertices, total(Role::Polygon))?;
    let mut body = Body { builder, vertices, corners: Vec::new() };
    match encoding {
        Encoding::Text => body.read_text(&mut input, &elements).map_err(|fault| fault.at(input.place())),
        Encoding::LittleEndian => body.read_binary::<false>(&mut input, &elements),
        Encoding::BigEndian => body.read_binary::<true>(&mut input, &elements),
    }
    .map_err(|fault| fault.at(Place::Byte(input.offset())))?;
    body.builder.finish()
}

const TOO_MUCH_DATA: &str = "there is more data than the header declares";

/// The bytes of a count of one byte, and three indices of four.
const PLAIN_TRIANGLE: usize = 13;

struct Body {
    builder: Builder,
    /// How many vertices the header declares.
    vertices: usize,
    corners: Vec<u32>,
}

impl Body {
    fn read_text(&mut self, input: &mut Input, elements: &[PlyElement]) -> Parsed<()> {
        for element in elements {
            let is_vertex = element.has(Role::Coordinate(0));
            let needed = element.properties.iter().rposition(|p| p.role != Role::Unused).map_or(0, |p| p + 1);
            let items = format!("{} lines", quoted(&element.name));
            for index in 0..element.count {
                let mut line = input.declared_record(index, element.count, &items)?;
                let mut position = Point::origin();
                for property in &element.properties[..needed] {
                    let length = if property.length.is_some() { line.count()? } else { 1 };
                    match property.role {
                        Role::Coordinate(axis) => position[axis] = line.number()?,
                        Role::Unused => (0..length).map_while(|_| line.word()).for_each(drop),
                        role => self.add_faces(role, (0..length).map(|_| line.integer()))?,
                    }
                }
                if is_vertex {
                    self.builder.listed_vertex(position, Some(input.place()))?;
                }
            }
        }
        require!(input.record()?.is_none_or(|mut line| line.number().is_err()), "{TOO_MUCH_DATA}");
        Ok(())
    }

    fn read_binary<const BIG: bool>(&mut self, input: &mut Input, elements: &[PlyElement]) -> Parsed<()> {
        for element in elements {
            let is_vertex = element.has(Role::Coordinate(0));
            let has_plain_faces = matches!(
                element.properties[..],
                [Property {
                    length: Some(Scalar::U8),
                    value: Scalar::I32 | Scalar::U32,
                    role: Role::Polygon
                }]
            );
            for _ in 0..element.count {
                if has_plain_faces && let Some(face) = self.plain_triangle::<BIG>(input.peek(PLAIN_TRIANGLE))
                {
                    input.bytes(PLAIN_TRIANGLE)?;
                    self.builder.triangle(face)?;
                    continue;
                }
                let mut position = Point::origin();
                for property in &element.properties {
                    let length = match property.length {
                        Some(scalar) => decode::<BIG>(scalar, input.bytes(scalar.size())?) as i64,
                        None => 1,
                    };
                    require!(length >= 0, "a list has the length {length}");
                    let size = property.value.size();
                    let bytes = input.bytes((length as usize).saturating_mul(size))?;
                    let value = |k: usize| decode::<BIG>(property.value, &bytes[k * size..]);
                    match property.role {
                        Role::Coordinate(axis) => position[axis] = value(0),
                        Role::Unused => {}
                        role => self.add_faces(role, (0..length as usize).map(|k| whole(value(k))))?,
                    }
                }
                if is_vertex {
                    self.builder.listed_vertex(position, Some(Place::Byte(input.offset())))?;
                }
            }
        }
        require!(input.only_padding_is_left()?, "{TOO_MUCH_DATA}");
        Ok(())
    }

    /// The usual record of a face, if `bytes` are one and its indices are in range.
    #[inline(always)]
    fn plain_triangle<const BIG: bool>(&self, bytes: &[u8]) -> Option<[u32; 3]> {
        let (&[3], (&[a, b, c], _)) =
            bytes.split_first_chunk().map(|(count, rest)| (count, rest.as_chunks()))?
        else {
            return None;
        };
        let face = [a, b, c].map(if BIG { u32::from_be_bytes } else { u32::from_le_bytes });
        face.iter().all(|&vertex| (vertex as usize) < self.vertices).then_some(face)
    }

    #[inline]
    fn add_faces(&mut self, role: Role, indices: impl Iterator<Item = Parsed<i64>>) -> Parsed<()> {
        self.corners.clear();
        for index in indices {
            match index? {
                -1 if role == Role::Strips => {
                    self.builder.strip(&self.corners)?;
                    self.corners.clear();
                }
                index => self.corners.push(vertex_index(index, self.vertices)?),
            }
        }
        match role {
            Role::Strips => self.builder.strip(&self.corners),
            _ => self.builder.polygon(&self.corners),
        }
    }
}

#[inline]
fn whole(value: f64) -> Parsed<i64> {
    require!(value as i64 as f64 == value, "a face uses vertex {value:?}, which is not a whole number");
    Ok(value as i64)
}

/// The value at the start of `bytes`, which must hold one.
#[inline(always)]
fn decode<const BIG: bool>(scalar: Scalar, bytes: &[u8]) -> f64 {
    macro_rules! read {
        ($type:ty) => {{
            let bytes = *bytes.first_chunk().expect("the caller took enough bytes");
            (if BIG { <$type>::from_be_bytes(bytes) } else { <$type>::from_le_bytes(bytes) }) as f64
        }};
    }
    match scalar {
        Scalar::I8 => read!(i8),
        Scalar::U8 => read!(u8),
        Scalar::I16 => read!(i16),
        Scalar::U16 => read!(u16),
        Scalar::I32 => read!(i32),
        Scalar::U32 => read!(u32),
        Scalar::I64 => read!(i64),
        Scalar::U64 => read!(u64),
        Scalar::F32 => read!(f32),
        Scalar::F64 => read!(f64),
    }
}

pub(super) fn write(
    out: &mut dyn Write,
    vertices: impl ExactSizeIterator<Item = Point>,
    faces: impl ExactSizeIterator<Item = [u32; 3]>,
) -> io::Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\nelement vertex {}", vertices.len())?;
    writeln!(out, "property double x\nproperty double y\nproperty double z")?;
    writeln!(out, "element face {}\nproperty list uchar int vertex_indices\nend_header", faces.len())?;
    for p in vertices {
        out.write_all([p.x, p.y, p.z].map(f64::to_le_bytes).as_flattened())?;
    }
    for face in faces {
        out.write_all(&[3])?;
        out.write_all(face.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
