//! The vertices, edges and faces that a query names.

use std::fmt;

use serde::Serialize;

use super::Mesh;

/// A piece of a mesh, by its indices. In JSON it is `{"vertex": 7}`, `{"edge": [7, 9]}` or `{"face": 4}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Feature {
    /// A vertex.
    Vertex(u32),
    /// The edge between two vertices, the lower index first.
    Edge([u32; 2]),
    /// A face.
    Face(usize),
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vertex(vertex) => write!(f, "vertex {vertex}"),
            Self::Edge([from, to]) => write!(f, "edge {from}-{to}"),
            Self::Face(face) => write!(f, "face {face}"),
        }
    }
}

impl Mesh {
    /// The feature within which the point of `face` with these barycentric `weights` lies.
    pub(crate) fn feature(&self, face: usize, weights: [f64; 3]) -> Feature {
        let corners = self.faces()[face].into_iter().zip(weights);
        let mut vertices = corners.filter(|&(_, weight)| weight > 0.0).map(|(vertex, _)| vertex);
        match [vertices.next(), vertices.next(), vertices.next()] {
            [Some(vertex), None, _] => Feature::Vertex(vertex),
            [Some(p), Some(q), None] => Feature::Edge([p.min(q), p.max(q)]),
            _ => Feature::Face(face),
        }
    }
}
