//! The user's order of layers, and which side of each layer is its outside.

use super::UntangleOptions;
use super::solids::Solids;
use super::surface::Surface;
use crate::geometry::triangle::{centroid, vector_area};
use crate::mesh::Sets;
use crate::{Point, Vector};

/// It is empty if no order is given.
#[derive(Default)]
pub(super) struct Order {
    /// The place of each face of the cloth in the order.
    layers: Vec<Option<usize>>,
    /// 1 for a face whose normal points outward, and otherwise -1.
    signs: Vec<f64>,
}

impl Order {
    /// Each connected part is oriented as a whole, by a vote of its area: a flood would spread one wrong face's say.
    pub fn new(surface: &Surface, solids: &Solids, options: &UntangleOptions) -> Self {
        if options.layers.is_empty() {
            return Self::default();
        }
        let mut of_vertices = vec![None; surface.cloth_vertices];
        for (layer, vertices) in options.layers.iter().enumerate() {
            vertices.iter().for_each(|&vertex| of_vertices[surface.original(vertex) as usize] = Some(layer));
        }
        let faces = &surface.faces[..surface.cloth_faces];
        let layers =
            faces.iter().map(|face| face.iter().find_map(|&corner| of_vertices[corner as usize])).collect();
        let (mut parts, mut votes) = (Sets::new(faces.len()), vec![0.0; faces.len()]);
        for (face, across) in surface.across[..faces.len()].iter().enumerate() {
            across
                .iter()
                .flatten()
                .for_each(|other| parts.join(face, other.face as usize, other.orientation < 0.0));
        }
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        for face in 0..faces.len() {
            let (triangle, (part, is_flipped)) =
                (surface.triangle(&surface.given, face as u32), parts.find(face));
            let area = vector_area(&triangle);
            let away = solids.away_from_nearest(&centroid(&triangle));
            votes[part] += sign(is_flipped) * away.map_or(area.norm(), |away| away.dot(&area));
        }
        let outward = |(part, is_flipped): (usize, bool)| sign(is_flipped) * sign(votes[part] < 0.0);
        Self { layers, signs: (0..faces.len()).map(|face| outward(parts.find(face))).collect() }
    }

    /// The side of the second face of the cloth on which the first belongs, if they are in different layers.
    pub fn side(&self, surface: &Surface, at: &[Point], [f, g]: [u32; 2]) -> Option<Vector> {
        let [first, second] = [(*self.layers.get(f as usize)?)?, (*self.layers.get(g as usize)?)?];
        let outward = |face: u32| surface.normal(at, face) * self.signs[face as usize];
        (first != second).then(|| if first > second { outward(g) } else { -outward(f) })
    }
}
