//! Geomview's OFF, as text. Normals and colours at the end of a line are skipped.

use std::path::Path;

use super::builder::{Builder, Shape};
use super::fault::{Parsed, quoted, refuse, require};
use super::fields::{Fields, vertex_index};
use super::input::Input;
use crate::Progress;

pub(super) fn read(path: &Path, progress: &Progress) -> Parsed<Shape> {
    let mut input = Input::text(path, progress)?;
    read_lines(&mut input).map_err(|fault| fault.at(input.place()))?.finish()
}

fn read_lines(input: &mut Input) -> Parsed<Builder> {
    let (vertices, faces) = read_counts(input)?;
    require!(
        vertices.saturating_add(faces) <= input.size() / 2,
        "the header declares {vertices} vertices and {faces} faces, but the file has only {} bytes",
        input.size()
    );
    let mut builder = Builder::with_capacity(vertices, faces)?;
    for index in 0..vertices {
        let point = input.declared_record(index, vertices, "vertices")?.point()?;
        builder.listed_vertex(point, Some(input.place()))?;
    }
    let mut corners = Vec::new();
    for index in 0..faces {
        read_face(input.declared_record(index, faces, "faces")?, vertices, &mut corners)?;
        builder.polygon(&corners)?;
    }
    // A list of edges may follow.
    let more_faces = input.record()?.is_some_and(|line| read_face(line, vertices, &mut corners).is_ok());
    require!(!more_faces || corners.len() < 3, "there are more faces than the {faces} in the header");
    Ok(builder)
}

fn read_face(mut line: Fields<'_>, vertices: usize, corners: &mut Vec<u32>) -> Parsed<()> {
    corners.clear();
    for _ in 0..line.count()? {
        corners.push(vertex_index(line.integer()?, vertices)?);
    }
    Ok(())
}

/// The keyword is optional, and the counts may share its line, even with no space (ModelNet).
fn read_counts(input: &mut Input) -> Parsed<(usize, usize)> {
    let Some(mut line) = input.record()? else { refuse!("the file has no header") };
    let first = line.rest().trim_ascii_start();
    let keyword = { line }.word().unwrap_or_default();
    if let Some(at) = keyword.windows(3).position(|letters| letters.eq_ignore_ascii_case(b"OFF")) {
        require!(
            keyword[..at].iter().all(|letter| b"STCN".contains(&letter.to_ascii_uppercase())),
            "{} is not read: only OFF in three dimensions is",
            quoted(keyword)
        );
        line = Fields::new(&first[at + 3..]);
        require!(
            !{ line }.word().is_some_and(|word| word.eq_ignore_ascii_case(b"BINARY")),
            "binary OFF is not read: save it as text"
        );
        if line.is_done() {
            let Some(next) = input.record()? else { refuse!("the file ends before its counts") };
            line = next;
        }
    } else {
        require!(keyword[0].is_ascii_digit(), "expected `OFF`, found {}", quoted(keyword));
    }
    Ok((line.count()?, line.count()?))
}
