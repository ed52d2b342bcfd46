//! A piece of a spherical shell of translations.

use crate::Vector;

/// The translations whose direction passes through a rectangle on one face of the cube [-1, 1]³, and whose length
/// is within a range. Its outer side follows the sphere, as the obstacle's boundary does where it is nearest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// Twice the face's axis, plus 1 for the negative side.
    face: usize,
    /// The two coordinates on the face, and the length.
    ranges: [[f64; 2]; 3],
    /// Eight points whose convex hull holds the cell. The outer four come first.
    pub corners: [Vector; 8],
    pub middle: Vector,
    /// No corner is farther from the middle.
    pub radius: f64,
}

impl Cell {
    /// Six cells that make up the shell between two lengths.
    pub fn shell(lengths: [f64; 2]) -> [Self; 6] {
        std::array::from_fn(|face| Self::new(face, [[-1.0, 1.0], [-1.0, 1.0], lengths]))
    }

    /// The inner corners are on the inner sphere, so what they span is within it. The outer ones are on a plane
    /// that touches the outer sphere, so what they span is beyond that. Each ray of the cell passes through both.
    fn new(face: usize, ranges @ [u, v, [inner, outer]]: [[f64; 2]; 3]) -> Self {
        let axis = direction(face, (u[0] + u[1]) / 2.0, (v[0] + v[1]) / 2.0);
        let (mut corners, middle) = ([axis; 8], axis * ((inner + outer) / 2.0));
        for k in 0..4 {
            let ray = direction(face, u[k % 2], v[k / 2]);
            (corners[k], corners[4 + k]) = (ray * (outer / ray.dot(&axis)), ray * inner);
        }
        let squared = corners.iter().map(|corner| (corner - middle).norm_squared()).fold(0.0, f64::max);
        Self { face, ranges, corners, middle, radius: squared.sqrt() }
    }

    /// The two halves across its longest side.
    pub fn halves(&self) -> [Self; 2] {
        let (side, [inner, outer]) = (|k: usize| (self.corners[k] - self.corners[0]).norm(), self.ranges[2]);
        let longest = Vector::new(side(1), side(2), outer - inner).imax();
        [0, 1].map(|end| {
            let mut ranges = self.ranges;
            ranges[longest][end] = (ranges[longest][0] + ranges[longest][1]) / 2.0;
            Self::new(self.face, ranges)
        })
    }
}

fn direction(face: usize, u: f64, v: f64) -> Vector {
    let side = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    let point = Vector::from([[side, u, v], [v, side, u], [u, v, side]][face / 2]);
    point * (1.0 / point.norm())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    #[test]
    fn no_point_of_a_cell_is_beyond_its_hull_in_any_direction() {
        let mut rng = generator(1, 0);
        for case in 0..600 {
            let mut cell = Cell::shell([[0.0, 0.5, 0.99][case % 3], 1.0])[case / 3 % 6];
            for _ in 0..case % 13 {
                cell = cell.halves()[rng.random_range(0..2)];
            }
            for _ in 0..50 {
                let [u, v, length] = cell
                    .ranges
                    .map(|[low, high]| rng.random_range(2.0 * low - high..2.0 * high - low).clamp(low, high));
                let point = direction(cell.face, u, v) * length;
                for axis in [point, -point, Vector::from_fn(|_, _| rng.random_range(-1.0..1.0))] {
                    assert!(cell.corners.iter().any(|corner| (corner - point).dot(&axis) >= -1e-15));
                }
            }
        }
    }
}
