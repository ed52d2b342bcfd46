//! Wavefront OBJ. Only `v` and `f` lines matter.

pub(super) mod template;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use super::builder::{Builder, Shape};
use super::fault::{Fault, Parsed, quoted, refuse, require};
use super::fields::Fields;
use super::input::Input;
use crate::{Place, Point, Progress};

/// The statements of free-form surfaces and curves, current and superseded, and `call`, which includes
/// another file.
const SKIPPED: [&str; 7] = ["surf", "bsp", "bzp", "cdp", "curv", "cdc", "call"];

/// What a line's keyword makes it.
#[derive(Clone, Copy, PartialEq)]
enum Statement<'a> {
    Vertex,
    Face,
    Other(&'a [u8]),
}

impl<'a> Statement<'a> {
    #[inline]
    fn of(keyword: &'a [u8]) -> Self {
        // Files that were joined with `cat` have byte-order marks in the middle.
        match keyword.strip_prefix("\u{feff}".as_bytes()).unwrap_or(keyword) {
            b"v" | b"V" => Self::Vertex,
            b"f" | b"F" => Self::Face,
            other => Self::Other(other),
        }
    }
}

#[derive(Default)]
struct ObjReader {
    builder: Builder,
    corners: Vec<u32>,
    skipped: BTreeSet<String>,
    /// The highest index that came before its vertex, and its line.
    highest_forward_index: Option<(i64, Place)>,
}

pub(super) fn read(path: &Path, progress: &Progress) -> Parsed<Shape> {
    let mut input = Input::text(path, progress)?;
    let mut reader = ObjReader::default();
    reader.read_lines(&mut input).map_err(|fault| fault.at(input.place()))?;
    let count = reader.builder.vertices().len();
    match reader.highest_forward_index {
        Some((index, place)) if index > count as i64 => {
            Err(Fault::new(format!("a face uses vertex {index}, but the file has {count} vertices"))
                .at(place))
        }
        _ => Ok(Shape { skipped: reader.skipped, ..reader.builder.finish()? }),
    }
}

impl ObjReader {
    fn read_lines(&mut self, input: &mut Input) -> Parsed<()> {
        let mut joined = Vec::new();
        while let Some(line) = input.line()? {
            let mut fields = Fields::new(line);
            let Some(keyword) = fields.word() else { continue };
            let is_face = match Statement::of(keyword) {
                Statement::Vertex => false,
                Statement::Face => true,
                // To skip a garbled vertex would shift every later index.
                Statement::Other([b'v' | b'f', next, ..]) if !next.is_ascii_alphabetic() && *next != b'_' => {
                    refuse!("expected a space after the first letter of {}", quoted(keyword))
                }
                Statement::Other(other) => {
                    if let Some(name) =
                        SKIPPED.iter().find(|name| other.eq_ignore_ascii_case(name.as_bytes()))
                    {
                        self.skipped.insert(format!("`{name}`"));
                    }
                    continue;
                }
            };
            if let Some(start) = continued(fields.rest()) {
                joined.clear();
                joined.extend_from_slice(start);
                join_lines(input, &mut joined)?;
                fields = Fields::new(&joined);
            }
            if !is_face {
                let point = fields.point()?;
                self.builder.listed_vertex(point, Some(input.place()))?;
                continue;
            }
            let highest = self.face(fields)?;
            require!(self.corners.len() >= 3 || !input.ended_mid_line(), "the file ends inside a face");
            if highest > self.builder.vertices().len() as i64
                && self.highest_forward_index.as_ref().is_none_or(|(index, _)| highest > *index)
            {
                self.highest_forward_index = Some((highest, input.place()));
            }
        }
        Ok(())
    }

    /// Adds a face, and gives its highest index.
    #[inline]
    fn face(&mut self, mut fields: Fields<'_>) -> Parsed<i64> {
        let known = self.builder.vertices().len() as i64;
        let mut highest = 0;
        self.corners.clear();
        while !fields.is_done() {
            let index = fields.integer_before_slash()?;
            self.corners.push(corner_index(index, known)?);
            highest = highest.max(index);
        }
        self.builder.polygon(&self.corners)?;
        Ok(highest)
    }
}

/// The vertex, counted from 0, that a face's index names after `known` vertices.
#[inline]
fn corner_index(index: i64, known: i64) -> Parsed<u32> {
    require!(index != 0, "a face uses vertex 0, but OBJ counts from 1");
    require!(index >= -known, "a face uses vertex {index}, but only {known} vertices come before it");
    Ok(if index > 0 { index - 1 } else { known + index } as u32)
}

/// The text before the backslash, if one carries the line on. In a comment it does not.
#[inline]
fn continued(line: &[u8]) -> Option<&[u8]> {
    line.trim_ascii_end().strip_suffix(b"\\").filter(|start| !start.contains(&b'#'))
}

fn join_lines(input: &mut Input, joined: &mut Vec<u8>) -> Parsed<()> {
    loop {
        let Some(line) = input.line()? else { refuse!("the file ends after a backslash") };
        let start = continued(line);
        joined.push(b' ');
        joined.extend_from_slice(start.unwrap_or(line));
        if start.is_none() {
            return Ok(());
        }
    }
}

pub(super) fn write(
    out: &mut dyn Write,
    vertices: impl Iterator<Item = Point>,
    faces: impl Iterator<Item = [u32; 3]>,
) -> io::Result<()> {
    for p in vertices {
        writeln!(out, "v {:?} {:?} {:?}", p.x, p.y, p.z)?;
    }
    for [a, b, c] in faces {
        writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1)?;
    }
    Ok(())
}
