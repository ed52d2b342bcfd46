//! The triangles of one `<geometry>`.

use hashbrown::HashMap;

use super::values::{Ids, count, list, within};
use crate::Point;
use crate::formats::builder::{Builder, Shape};
use crate::formats::fault::{Parsed, refuse, require};
use crate::formats::fields::{Fields, vertex_index};
use crate::formats::polygon;
use crate::formats::xml::{Element, child, children, tag};

pub(super) fn read<'a>(geometry: Element<'a>, ids: &Ids<'a>) -> Parsed<Shape> {
    let Some(mesh) = child(geometry, "mesh") else { return Ok(Shape::default()) };
    let local = Ids::of(mesh.children().flat_map(|part| part.children().chain([part])));
    let mut reader = MeshReader { local, global: ids, builder: Builder::default(), sources: HashMap::new() };
    for part in mesh.children() {
        if matches!(tag(part), "triangles" | "polylist" | "polygons" | "tristrips" | "trifans") {
            within(part, || reader.add_faces(part))?;
        }
    }
    within(geometry, || reader.builder.finish())
}

struct MeshReader<'a, 'b> {
    local: Ids<'a>,
    global: &'b Ids<'a>,
    builder: Builder,
    /// The first vertex and the number of vertices of each source of positions read so far.
    sources: HashMap<roxmltree::NodeId, (u32, usize)>,
}

/// Where the vertex indices are among the interleaved indices of a `<p>`, and what they mean.
struct Layout {
    offset: usize,
    stride: usize,
    first_vertex: u32,
    vertices: usize,
}

impl Layout {
    fn corners(&self, p: Element<'_>) -> Parsed<Vec<u32>> {
        let indices = list(p, Fields::integer)?;
        within(p, || {
            let (length, stride) = (indices.len(), self.stride);
            require!(length % stride == 0, "{length} indices do not make whole corners of {stride} each");
            let corner = |all: &[i64]| Ok(self.first_vertex + vertex_index(all[self.offset], self.vertices)?);
            indices.chunks(stride).map(corner).collect()
        })
    }

    fn all_corners(&self, part: Element<'_>) -> Parsed<Vec<u32>> {
        Ok(children(part, "p").map(|p| self.corners(p)).collect::<Parsed<Vec<_>>>()?.concat())
    }
}

fn input<'a>(parent: Element<'a>, semantic: &str) -> Parsed<Element<'a>> {
    match children(parent, "input").find(|input| input.attribute("semantic") == Some(semantic)) {
        Some(input) => Ok(input),
        None => within(parent, || refuse!("<{}> has no {semantic} input", tag(parent))),
    }
}

impl<'a> MeshReader<'a, '_> {
    fn follow(&self, from: Element<'a>, kinds: &[&'a str]) -> Parsed<Element<'a>> {
        self.local.find(from, "source", kinds).map_or_else(|| self.global.follow(from, "source", kinds), Ok)
    }

    fn add_faces(&mut self, part: Element<'a>) -> Parsed<()> {
        let declared = count(part, "count")?;
        if declared.unwrap_or(0) == 0 && !part.children().any(|p| matches!(tag(p), "p" | "ph")) {
            return Ok(());
        }
        let layout = self.layout(part)?;
        let check = |found: usize| {
            let count = declared.unwrap_or(found);
            require!(count == found, "<{}> declares a count of {count}, but holds {found}", tag(part));
            Ok(())
        };
        match tag(part) {
            "triangles" => {
                let corners = layout.all_corners(part)?;
                require!(corners.len() % 3 == 0, "{} corners do not make whole triangles", corners.len());
                check(corners.len() / 3)?;
                corners.as_chunks().0.iter().try_for_each(|&triangle| self.builder.triangle(triangle))
            }
            "polylist" => {
                let sizes = child(part, "vcount").map_or(Ok(Vec::new()), |v| list(v, Fields::count))?;
                check(sizes.len())?;
                let corners = layout.all_corners(part)?;
                let total = sizes.iter().fold(0_usize, |total, &size| total.saturating_add(size));
                require!(
                    total == corners.len(),
                    "<vcount> sums to {total}, but <p> has {} corners",
                    corners.len()
                );
                let mut rest = &corners[..];
                sizes.iter().try_for_each(|&size| self.builder.polygon(rest.split_off(..size).unwrap_or(&[])))
            }
            kind => part.children().try_for_each(|p| match (kind, tag(p)) {
                ("tristrips", "p") => self.builder.strip(&layout.corners(p)?),
                ("trifans", "p") => self.builder.fan(&layout.corners(p)?),
                (_, "p") => self.builder.polygon(&layout.corners(p)?),
                (_, "ph") => self.add_polygon_with_holes(p, &layout),
                _ => Ok(()),
            }),
        }
    }

    fn add_polygon_with_holes(&mut self, ph: Element<'a>, layout: &Layout) -> Parsed<()> {
        let (mut corners, mut hole_starts) = (layout.all_corners(ph)?, Vec::new());
        if corners.len() < 3 {
            return Ok(());
        }
        for hole in children(ph, "h") {
            let hole = layout.corners(hole)?;
            if hole.len() >= 3 {
                hole_starts.push(corners.len() as u32);
                corners.extend(hole);
            }
        }
        let triangles = polygon::triangulate(self.builder.vertices(), &corners, &hole_starts)?;
        triangles.into_iter().try_for_each(|triangle| self.builder.triangle(triangle))
    }

    fn layout(&mut self, part: Element<'a>) -> Parsed<Layout> {
        let offset = |input| Ok(count(input, "offset")?.unwrap_or(0));
        let offsets = children(part, "input").map(offset).collect::<Parsed<Vec<usize>>>()?;
        let vertex = input(part, "VERTEX")?;
        let vertices = self.follow(vertex, &["vertices"])?;
        let source = self.follow(input(vertices, "POSITION")?, &["source"])?;
        if !self.sources.contains_key(&source.id()) {
            let first = self.builder.vertices().len();
            within(source, || self.add_positions(source))?;
            self.sources.insert(source.id(), (first as u32, self.builder.vertices().len() - first));
        }
        let (first_vertex, vertices) = self.sources[&source.id()];
        let stride = offsets.into_iter().max().unwrap_or(0).saturating_add(1);
        Ok(Layout { offset: offset(vertex)?, stride, first_vertex, vertices })
    }

    fn add_positions(&mut self, source: Element<'a>) -> Parsed<()> {
        let Some(accessor) = child(source, "technique_common").and_then(|t| child(t, "accessor")) else {
            refuse!("the positions have no <accessor>")
        };
        let array = match child(source, "float_array") {
            Some(array) => array,
            None => self.follow(accessor, &["float_array", "int_array"])?,
        };
        let values = list(array, Fields::number)?;
        let declared = count(array, "count")?.unwrap_or(0);
        require!(
            declared <= values.len(),
            "the array declares {declared} numbers, but holds {}",
            values.len()
        );

        // A parameter with no name marks a value to skip.
        let named = children(accessor, "param").enumerate().filter(|(_, p)| p.has_attribute("name"));
        let named: Vec<usize> = named.map(|(column, _)| column).collect();
        let columns = named.first_chunk().copied().unwrap_or([0, 1, 2]);
        let stride = count(accessor, "stride")?.unwrap_or(3);
        require!(columns[2] < stride, "the positions have a stride of {stride}, too short for x, y and z");
        let values = values.get(count(accessor, "offset")?.unwrap_or(0)..).unwrap_or_default();
        let rows = values.chunks(stride).filter(|row| columns[2] < row.len());
        let found = rows.clone().count();
        let wanted = count(accessor, "count")?.unwrap_or(found);
        require!(wanted <= found, "the accessor declares {wanted} positions, but its array holds {found}");
        rows.take(wanted)
            .try_for_each(|row| self.builder.listed_vertex(Point::from(columns.map(|c| row[c])), None))
    }
}
