//! The estimate of a soup's inside.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::dipoles::Dipoles;
use crate::{Aabb, Mesh, Point, Vector};

/// The most cells in the finest grid, and the number of grids, each half as fine as the one before.
const MAX_CELLS: usize = 1 << 18;
const LEVELS: usize = 4;

/// A cell is classified as a whole if no face is within the first figure, in half diagonals from its centre,
/// and the winding number there is farther than the second from ±1/2. At a distance d from the faces its
/// gradient is about 1 / (2 d) at most, as in the middle of a round hole of radius d.
const CLEARANCES: [(f64, f64); 2] = [(1.1, 0.35), (4.0, 0.15)];

const UNKNOWN: u8 = 0;
const OUTSIDE: u8 = 1;
const INSIDE: u8 = 2;
const MIXED: u8 = 3;

#[derive(Debug)]
pub(super) enum Soup {
    /// This copy has its gaps snapped shut.
    Welded(Box<Mesh>),
    Loose(Box<WindingField>),
}

impl Soup {
    /// `point` must be in the mesh's bounds.
    #[inline]
    pub fn contains(&self, point: &Point) -> bool {
        match self {
            Self::Welded(copy) => copy.contains(point),
            Self::Loose(field) => field.contains(point),
        }
    }
}

/// Where the generalised winding number is beyond ±1/2. Away from the faces it is smooth, so the cells of an
/// octree are classified when first asked for, and dipoles are summed only for points in the mixed ones.
/// A cell's class depends on the cell alone, and so no answer depends on the order of the queries.
#[derive(Debug)]
pub(super) struct WindingField {
    dipoles: Dipoles,
    origin: Point,
    cell_size: f64,
    /// For each level, from the finest, the number of cells along each axis and their classes.
    levels: [([usize; 3], Vec<AtomicU8>); LEVELS],
}

impl WindingField {
    pub fn new(dipoles: Dipoles, bounds: &Aabb) -> Self {
        let counts = |size: f64| [0, 1, 2].map(|k| (bounds.extents()[k] / size) as usize + 1);
        let mut cell_size = bounds.extents().max() / 1024.0;
        while counts(cell_size).iter().product::<usize>() > MAX_CELLS {
            cell_size *= 1.1;
        }
        let levels = std::array::from_fn(|level| {
            let counts = counts(cell_size).map(|count| count.div_ceil(1 << level));
            (counts, (0..counts.iter().product::<usize>()).map(|_| AtomicU8::new(UNKNOWN)).collect())
        });
        Self { dipoles, origin: bounds.min, cell_size, levels }
    }

    fn contains(&self, point: &Point) -> bool {
        let position = (point - self.origin) / self.cell_size;
        match self.class(0, [0, 1, 2].map(|k| position[k] as u32 as usize)) {
            MIXED => self.dipoles.winding_number(point).abs() > 0.5,
            class => class == INSIDE,
        }
    }

    /// The distance from an inner point to the outside, as a fraction of that to the faces. The worst case is
    /// one round hole whose rim is the nearest face. Seen under the half angle θ it lies at cos θ of that
    /// distance, and leaves a winding number of (1 + cos θ) / 2.
    pub fn depth_fraction(&self, point: &Point) -> f64 {
        (2.0 * self.dipoles.winding_number(point).abs() - 1.0).clamp(0.0, 1.0)
    }

    fn class(&self, level: usize, cell @ [x, y, z]: [usize; 3]) -> u8 {
        let Some((counts, classes)) = self.levels.get(level) else { return MIXED };
        let slot = &classes[(z * counts[1] + y) * counts[0] + x];
        if slot.load(Relaxed) == UNKNOWN {
            let inherited = self.class(level + 1, cell.map(|k| k / 2));
            slot.store(if inherited == MIXED { self.classify(level, cell) } else { inherited }, Relaxed);
        }
        slot.load(Relaxed)
    }

    fn classify(&self, level: usize, cell: [usize; 3]) -> u8 {
        let size = self.cell_size * f64::from(1 << level);
        let center = self.origin + Vector::from(cell.map(|k| k as f64 + 0.5)) * size;
        for (clearance, least_margin) in CLEARANCES {
            let Some(winding) = self.dipoles.evaluate(&center, clearance * size * 0.75f64.sqrt()) else {
                break;
            };
            match winding.abs() - 0.5 {
                margin if margin > least_margin => return INSIDE,
                margin if margin < -least_margin => return OUTSIDE,
                _ => {}
            }
        }
        MIXED
    }
}
