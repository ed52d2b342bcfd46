//! Two faces that lie one over the other.

use super::overlap::Overlap;
use crate::cloth::untangle::projection::Constraint;
use crate::cloth::untangle::surface::Surface;
use crate::{Point, Vector};

/// Faces are layers only if they are within 60 degrees of parallel.
const LEAST_COSINE: f64 = 0.5;

/// Corners that are within this many gaps are kept apart too.
const NEAR_GAPS: f64 = 3.0;

/// Which way is up for a stack.
#[derive(Clone, Copy)]
pub(super) enum Up {
    /// The bisector of the faces' normals, after each is multiplied by its sign here.
    Bisector([f64; 2]),
    /// A unit vector.
    Along(Vector),
}

/// Heights are those of the first face over the second.
pub(super) struct Stack {
    pub faces: [u32; 2],
    rule: Up,
    /// The unit vector that the rule gives.
    pub up: Vector,
    pub overlap: Overlap,
}

impl Stack {
    /// `None` if the faces do not overlap as seen from above, or are too steep for a bisector.
    pub fn new(surface: &Surface, at: &[Point], faces: [u32; 2], rule: Up) -> Option<Self> {
        let [first, second] = faces.map(|face| surface.normal(at, face));
        let up = match rule {
            Up::Bisector([a, b]) if a * b * first.dot(&second) < LEAST_COSINE => return None,
            Up::Bisector([a, b]) => (first * a + second * b).normalize(),
            Up::Along(up) => up,
        };
        // The face that clips the other must not be seen edge on.
        let [own, other] = faces.map(|face| surface.triangle(at, face));
        let overlap = match first.dot(&up).abs() > second.dot(&up).abs() {
            true => Overlap::new([other, own], &up)?.swapped(),
            false => Overlap::new([own, other], &up)?,
        };
        Some(Self { faces, rule, up, overlap })
    }

    /// The same faces at other positions.
    pub fn renewed(&self, surface: &Surface, at: &[Point]) -> Option<Self> {
        Self::new(surface, at, self.faces, self.rule)
    }

    /// Exchanges up and down.
    pub fn turn_over(&mut self) {
        self.rule = match self.rule {
            Up::Bisector(signs) => Up::Bisector(signs.map(|sign| -sign)),
            Up::Along(up) => Up::Along(-up),
        };
        self.up = -self.up;
        self.overlap.corners.iter_mut().for_each(|corner| corner.height = -corner.height);
    }

    /// The faces in ascending order.
    pub fn pair(&self) -> [u32; 2] {
        sorted(self.faces)
    }

    /// The side of the face with the higher index on which the other is to be.
    pub fn separation(&self) -> Vector {
        if self.faces[0] < self.faces[1] { self.up } else { -self.up }
    }

    /// The faces and rules of the stacks that border on this one.
    pub fn neighbours(&self, surface: &Surface) -> impl Iterator<Item = ([u32; 2], Up)> {
        let edges = [0, 1].into_iter().flat_map(|side| [0, 1, 2].map(|corner| (side, corner)));
        edges.filter(|&(side, corner)| self.overlap.reaches(side, corner)).filter_map(|(side, corner)| {
            let (mut faces, mut rule) = (self.faces, self.rule);
            let across = surface.across[faces[side] as usize][corner]?;
            faces[side] = across.face;
            if let Up::Bisector(signs) = &mut rule {
                signs[side] *= across.orientation;
            }
            Some((faces, rule))
        })
    }

    /// What puts the first face above the second, at each corner where it is below or only just above.
    pub fn constraints(&self, surface: &Surface, at: &[Point]) -> impl Iterator<Item = Constraint> {
        let gap = surface.gap(surface.pair_spacing(self.faces));
        let near = self.overlap.corners.iter().filter(move |corner| corner.height < NEAR_GAPS * gap);
        near.filter_map(move |corner| {
            let [upper, lower] = self.faces.map(|face| surface.corners(face).into_iter());
            let [own, other]: [[f64; 3]; 2] = [corner.weights[0].into(), (-corner.weights[1]).into()];
            Constraint::new((surface, at), upper.zip(own).chain(lower.zip(other)), self.up, gap)
        })
    }
}

pub(super) fn sorted([f, g]: [u32; 2]) -> [u32; 2] {
    [f.min(g), f.max(g)]
}
