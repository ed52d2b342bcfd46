//! A scene graph, flattened into one mesh.

use nalgebra::Matrix4;

use super::builder::{Builder, Shape, check_size};
use super::fault::{Fault, Parsed, require};
use super::limits::{MAX_NESTING, MAX_NODES};
use crate::{Place, Progress};

/// Triangles between reports of progress.
const REPORT_EVERY: usize = 1 << 18;

pub(super) struct Node {
    pub transform: Matrix4<f64>,
    /// Its own shape, which comes before its children's.
    pub shape: Option<usize>,
    pub children: Vec<usize>,
    /// Where it is in the file: the number that [`Source::place`] turns into a place.
    pub origin: usize,
}

/// What a node or a shape expands to. The counts saturate.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub vertices: usize,
    pub triangles: usize,
    nodes: usize,
    levels: usize,
}

impl Size {
    pub fn new(vertices: usize, triangles: usize) -> Self {
        Self { vertices, triangles, ..Self::default() }
    }

    pub fn add(&mut self, other: Self) {
        self.vertices = self.vertices.saturating_add(other.vertices);
        self.triangles = self.triangles.saturating_add(other.triangles);
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.levels = self.levels.max(other.levels);
    }
}

/// The file behind a scene.
pub(super) trait Source {
    /// At least the size of a shape, found without expanding anything.
    fn size(&mut self, shape: usize) -> Parsed<Size>;
    /// A shape. It is asked for once.
    fn shape(&mut self, shape: usize) -> Parsed<Shape>;
    /// Whether a shape is in the scene's coordinates already, so that no node's transform applies to it.
    fn is_in_world(&self, _shape: usize) -> bool {
        false
    }
    /// Where in the file a node's `origin` is.
    fn place(&self, origin: usize) -> Place;
}

#[derive(Clone, Copy)]
enum Visit {
    New,
    Open,
    Done(Size),
}

struct Flattener<'a, S> {
    nodes: &'a [Node],
    source: &'a mut S,
    visits: Vec<Visit>,
    /// The children that lead to any triangle.
    nonempty_children: Vec<Vec<usize>>,
    shapes: hashbrown::HashMap<usize, Shape>,
    builder: Builder,
    placed: usize,
    total: usize,
    progress: &'a Progress,
}

/// Places every instance under `root`, which does not count as a level, in the order of the file.
/// The whole is measured first, so that a small file which would expand past the limits is refused
/// at once. Every child must be an index into `nodes`.
pub(super) fn flatten(
    nodes: &[Node],
    root: usize,
    source: &mut impl Source,
    progress: &Progress,
) -> Parsed<Shape> {
    let mut flattener = Flattener {
        nodes,
        source,
        visits: vec![Visit::New; nodes.len()],
        nonempty_children: vec![Vec::new(); nodes.len()],
        shapes: Default::default(),
        builder: Builder::default(),
        placed: 0,
        total: 0,
        progress,
    };
    let size = flattener.measure(root, 0)?;
    check_size(size.vertices, size.triangles)?;
    require!(size.nodes <= MAX_NODES, "the scene has more than the limit of {MAX_NODES} instanced nodes");
    flattener.total = size.triangles;
    flattener.instantiate(root, &Matrix4::identity())?;
    flattener.builder.finish()
}

impl<S: Source> Flattener<'_, S> {
    fn measure(&mut self, index: usize, depth: usize) -> Parsed<Size> {
        let node = &self.nodes[index];
        let blame = |cause: String| Err(Fault::new(cause).at(self.source.place(node.origin)));
        // A node with nothing but a shape is how the readers attach it, and is not a level.
        let own_level = usize::from(node.shape.is_none() || !node.children.is_empty());
        match self.visits[index] {
            Visit::Open => return blame("the node contains itself".into()),
            Visit::Done(size) if depth + size.levels <= MAX_NESTING + 1 => return Ok(size),
            Visit::New if depth + own_level <= MAX_NESTING + 1 => self.visits[index] = Visit::Open,
            _ => return blame(format!("nodes are nested deeper than the limit of {MAX_NESTING} levels")),
        }
        let mut size = node.shape.map_or(Ok(Size::default()), |shape| self.source.size(shape))?;
        for &child in &node.children {
            let below = self.measure(child, depth + 1)?;
            if below.triangles > 0 {
                self.nonempty_children[index].push(child);
                size.add(below);
            } else {
                size.levels = size.levels.max(below.levels);
            }
        }
        size.nodes = size.nodes.saturating_add(1);
        size.levels += own_level;
        self.visits[index] = Visit::Done(size);
        Ok(size)
    }

    fn instantiate(&mut self, index: usize, above: &Matrix4<f64>) -> Parsed<()> {
        let node = &self.nodes[index];
        let transform = above * node.transform;
        if let Some(shape) = node.shape {
            self.add_instance(shape, &transform).map_err(|fault| fault.at(self.source.place(node.origin)))?;
        }
        (0..self.nonempty_children[index].len())
            .try_for_each(|k| self.instantiate(self.nonempty_children[index][k], &transform))
    }

    fn add_instance(&mut self, shape: usize, transform: &Matrix4<f64>) -> Parsed<()> {
        if !self.shapes.contains_key(&shape) {
            self.shapes.insert(shape, self.source.shape(shape)?);
        }
        let Shape { vertices, faces, .. } = &self.shapes[&shape];
        let transform = if self.source.is_in_world(shape) { Matrix4::identity() } else { *transform };
        let linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
        let shift = transform.fixed_view::<3, 1>(0, 3).into_owned();
        let (first, mirrored) = (self.builder.vertices().len() as u32, linear.determinant() < 0.0);
        for vertex in vertices {
            self.builder.vertex(linear * vertex + shift)?;
        }
        for face in faces {
            let [a, b, c] = face.map(|v| first + v);
            self.builder.triangle(if mirrored { [a, c, b] } else { [a, b, c] })?;
        }
        let before = self.placed;
        self.placed += faces.len();
        if self.placed / REPORT_EVERY > before / REPORT_EVERY {
            self.progress.report("placing instances", self.placed, self.total)?;
        }
        Ok(())
    }
}
