//! An OBJ file that was read before, for what it holds beside its mesh: texture coordinates, groups and materials.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use super::{Statement, continued, corner_index, join_lines};
use crate::formats::fault::{Parsed, require};
use crate::formats::fields::Fields;
use crate::formats::input::Input;
use crate::formats::polygon;
use crate::{Mesh, Progress};

/// Visits each statement, with what follows its keyword, its whole text, and the number of vertices before it.
fn for_each_statement(
    path: &Path,
    mut visit: impl FnMut(Statement, Fields, &[u8], usize) -> Parsed<()>,
) -> Parsed<()> {
    let (mut input, mut text, mut vertices) = (Input::text(path, &Progress::default())?, Vec::new(), 0);
    while let Some(line) = input.line()? {
        let kind = Statement::of(Fields::new(line).word().unwrap_or_default());
        let start = continued(line).filter(|_| !matches!(kind, Statement::Other(_)));
        text.clear();
        text.extend_from_slice(start.unwrap_or(line));
        if start.is_some() {
            join_lines(&mut input, &mut text)?;
        }
        let mut fields = Fields::new(&text);
        let kind = Statement::of(fields.word().unwrap_or_default());
        visit(kind, fields, &text, vertices).map_err(|fault| fault.at(input.place()))?;
        vertices += usize::from(kind == Statement::Vertex);
    }
    Ok(())
}

/// The vertex of each corner of a face, and the corner's own text, such as `7/2/5`.
fn corners(mut fields: Fields<'_>, known: usize) -> Parsed<(Vec<u32>, Vec<&[u8]>)> {
    let (mut vertices, mut words) = (Vec::new(), Vec::new());
    while let Some(word) = { fields }.word() {
        vertices.push(corner_index(fields.integer_before_slash()?, known as i64)?);
        words.extend(word.split(|&byte| byte == b'#').next());
    }
    Ok((vertices, words))
}

/// The file with the mesh's positions in place of its own. All else stays, except that a polygon is written as the
/// mesh's triangles if it would now be cut into others.
pub(in crate::formats) fn with_positions(path: &Path, mesh: &Mesh) -> Parsed<Vec<u8>> {
    const MISFIT: &str =
        "the file does not have the vertices and faces of the mesh that is to be written like it";
    let (source, positions) = (super::read(path, &Progress::default())?.vertices, mesh.vertices());
    require!(source.len() == positions.len(), "{MISFIT}");
    let (mut out, mut faces) = (Vec::new(), mesh.faces());
    for_each_statement(path, |kind, mut fields, text, known| {
        match kind {
            Statement::Vertex => {
                require!(known < positions.len(), "{MISFIT}");
                let (own, p) = (fields.point()?, positions[known]);
                if own != p {
                    write!(out, "v {:?} {:?} {:?}", p.x, p.y, p.z)?;
                }
                out.extend_from_slice(if own != p { fields.rest() } else { text });
            }
            Statement::Face => {
                let (vertices, words) = corners(fields, known)?;
                require!(vertices.iter().all(|&vertex| (vertex as usize) < positions.len()), "{MISFIT}");
                // A polygon that crosses itself may be cut into another number of triangles at other positions.
                let own = faces.split_off(..polygon::cut(&source, &vertices)?.len());
                require!(
                    own.is_some_and(|own| own.as_flattened().iter().all(|v| vertices.contains(v))),
                    "{MISFIT}"
                );
                let cut = polygon::cut(positions, &vertices)?;
                match own.filter(|&own| own != cut) {
                    None => out.extend_from_slice(text),
                    Some(own) => {
                        let word = |vertex| words[vertices.iter().position(|&v| v == vertex).unwrap_or(0)];
                        let line =
                            |face: &[u32; 3]| [b"f", word(face[0]), word(face[1]), word(face[2])].join(&b' ');
                        out.extend(Vec::from_iter(own.iter().map(line)).join(&b'\n'));
                    }
                }
            }
            Statement::Other(_) => out.extend_from_slice(text),
        }
        out.push(b'\n');
        Ok(())
    })?;
    require!(faces.is_empty(), "{MISFIT}");
    Ok(out)
}

/// The vertices of the faces under each name of a group, an object or a material, in ascending order.
pub(in crate::formats) fn groups(path: &Path) -> Parsed<BTreeMap<String, Vec<u32>>> {
    let (mut groups, mut current) = (BTreeMap::<String, Vec<u32>>::new(), [const { Vec::new() }; 3]);
    for_each_statement(path, |kind, mut fields, _, known| {
        let name = |text: &[u8]| String::from_utf8_lossy(text.trim_ascii()).into_owned();
        match kind {
            Statement::Other(b"g") => current[0] = std::iter::from_fn(|| fields.word()).map(name).collect(),
            Statement::Other(b"o") => current[1] = vec![name(fields.rest())],
            Statement::Other(b"usemtl") => current[2] = vec![name(fields.rest())],
            Statement::Face => {
                let (vertices, _) = corners(fields, known)?;
                current
                    .iter()
                    .flatten()
                    .for_each(|name| groups.entry(name.clone()).or_default().extend(&vertices));
            }
            _ => {}
        }
        Ok(())
    })?;
    for vertices in groups.values_mut() {
        vertices.sort_unstable();
        vertices.dedup();
    }
    Ok(groups)
}
