//! STL, binary or text. It has no indices, so equal positions are welded as they are read.

use std::hash::BuildHasher;
use std::path::Path;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::builder::{Builder, Shape};
use super::fault::{Parsed, require};
use super::fields::Fields;
use super::input::Input;
use crate::{Place, Point, Progress, Vector};

const HEADER: usize = 84;
const RECORD: usize = 50;

pub(super) fn read(path: &Path, progress: &Progress) -> Parsed<Shape> {
    // Binary files may begin with `solid` too, so the size decides first.
    let mut binary = Input::binary(path, progress)?;
    let count = binary.peek(HEADER).get(80..).and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes);
    if count.is_none_or(|count| binary.size() as u64 != HEADER as u64 + RECORD as u64 * u64::from(count)) {
        let mut text = Input::text(path, progress)?;
        let start = text.peek(1024).to_ascii_lowercase();
        if !start.contains(&0) || memchr::memmem::find(&start, b"outer loop").is_some() {
            return read_text(&mut text).map_err(|fault| fault.at(text.place()))?.finish();
        }
    }
    read_binary(&mut binary, count.unwrap_or(0) as usize)?.finish()
}

fn read_binary(input: &mut Input, count: usize) -> Parsed<Builder> {
    input.bytes(HEADER)?;
    let room = input.size().saturating_sub(HEADER) / RECORD;
    let false_count = || format!("the header declares {count} triangles, but the file holds {room}");
    require!(count <= room, "{}", false_count());
    // A closed mesh has about half as many vertices as triangles.
    let mut welder = Welder::new(Builder::with_capacity(count / 2 + 2, count)?, count / 2 + 2);
    for _ in 0..count {
        let offset = input.offset();
        let values = input.bytes(RECORD)?.as_chunks::<4>().0;
        let mut corner = |k: usize| {
            let position = Vector::from_fn(|axis, _| f32::from_le_bytes(values[3 * k + axis]).into());
            welder.index(position.into()).map_err(|fault| fault.at(Place::Byte(offset + 12 * k)))
        };
        let corners = [corner(1)?, corner(2)?, corner(3)?];
        welder.builder.triangle(corners)?;
    }
    require!(count == room || input.only_padding_is_left()?, "{}", false_count());
    Ok(welder.builder)
}

fn read_text(input: &mut Input) -> Parsed<Builder> {
    let mut welder = Welder::new(Builder::default(), 0);
    let (mut corners, mut in_solid, mut in_name) = (Vec::new(), false, false);
    while let Some(line) = input.line()? {
        let mut fields = Fields::new(line);
        while let Some(word) = fields.word() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            let next_is =
                |keyword: &str| { fields }.word().is_some_and(|w| w.eq_ignore_ascii_case(keyword.as_bytes()));
            // Exporters write both `endloop` and `end loop`.
            let is_pair = |joined: &str, first, second| is(joined) || is(first) && next_is(second);
            if in_name {
                // A name runs to the end of its line, unless the whole file is on that line.
                in_name = !is_pair("outerloop", "outer", "loop");
            } else if is("vertex") {
                corners.push(welder.index(fields.point()?)?);
                in_solid = true;
            } else if is_pair("endloop", "end", "loop") || is_pair("endfacet", "end", "facet") {
                let is_closed_already = corners.is_empty() && is_pair("endfacet", "end", "facet");
                require!(is_closed_already || corners.len() >= 3, "a facet has {} vertices", corners.len());
                welder.builder.polygon(&corners)?;
                corners.clear();
            } else if is("outer") || is("outerloop") {
                require!(corners.is_empty(), "a facet begins before the last one has ended");
            } else if is("solid") {
                in_name = true;
            } else if is("end") || word.get(..8).is_some_and(|w| w.eq_ignore_ascii_case(b"endsolid")) {
                require!(corners.is_empty(), "the solid ends inside a facet");
                (in_solid, in_name) = (false, true);
            }
        }
        in_name = false;
    }
    require!(!in_solid, "the file ends before `endsolid`: it is cut off");
    Ok(welder.builder)
}

/// Numbers positions in the order in which they first come.
struct Welder {
    builder: Builder,
    seen: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Welder {
    fn new(builder: Builder, vertices: usize) -> Self {
        Self { builder, seen: HashTable::with_capacity(vertices), hasher: DefaultHashBuilder::default() }
    }

    #[inline]
    fn index(&mut self, point: Point) -> Parsed<u32> {
        // Adding zero turns -0 into 0.
        let hash = |p: &Point| self.hasher.hash_one([p.x, p.y, p.z].map(|c| (c + 0.0).to_bits()));
        let (key, known) = (hash(&point), self.builder.vertices());
        if let Some(&index) = self.seen.find(key, |&index| known[index as usize] == point) {
            return Ok(index);
        }
        let index = known.len() as u32;
        self.builder.vertex(point)?;
        self.seen.insert_unique(key, index, |&index| hash(&self.builder.vertices()[index as usize]));
        Ok(index)
    }
}
