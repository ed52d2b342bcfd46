//! What stays the same throughout one call, and the exact check of a frame.

use super::UntangleOptions;
use super::order::Order;
use super::solids::{Solids, Sunk};
use super::surface::Surface;
use crate::cloth::{CheckOptions, Cloth, Crossings, Positions};
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Point, Result};

/// The positions of all objects, and what the exact check finds there that a move could mend.
#[derive(Clone)]
pub(super) struct Checked {
    pub at: Vec<Point>,
    /// In the common numbering, the lower face first.
    pub pairs: Vec<[u32; 2]>,
    pub sunk: Vec<Sunk>,
}

impl Checked {
    pub fn faults(&self) -> usize {
        self.pairs.len() + self.sunk.len()
    }
}

pub(super) struct Problem<'a> {
    pub surface: Surface,
    pub solids: Solids,
    pub order: Order,
    pub given: Positions<'a>,
    /// What the check finds at the given positions.
    pub before: Crossings,
    pub options: &'a UntangleOptions,
}

/// The exact check, with no curves.
pub(super) fn crossings(cloth: &mut Cloth, at: Positions) -> Result<Crossings> {
    cloth.check(at, &CheckOptions { curves: false, ..Default::default() })
}

impl<'a> Problem<'a> {
    pub fn new(cloth: &mut Cloth, given: Positions<'a>, options: &'a UntangleOptions) -> Result<Self> {
        let thickness = options.thickness;
        if thickness != 0.0 {
            let height = cloth.rest.median_height(&cloth.objects);
            ensure!(
                (0.0..=height).contains(&thickness),
                "the thickness must be from 0 to {height:.3e}, the median height of the cloth's triangles, not {thickness:?}"
            );
        }
        options.check_vertices(cloth.objects.cloth_vertices)?;
        let before = crossings(cloth, given.clone())?;
        let (surface, solids) =
            (Surface::new(&cloth.objects, &given, options), Solids::new(&cloth.objects, &given)?);
        solids.check_pins(given.cloth, &options.pinned, &surface)?;
        Ok(Self { order: Order::new(&surface, &solids, options), surface, solids, given, before, options })
    }

    /// The cloth as the start of `at` has it, among the obstacles.
    pub fn positions<'b>(&'b self, at: &'b [Point]) -> Positions<'b> {
        Positions { cloth: &at[..self.surface.cloth_vertices], obstacles: self.given.obstacles.clone() }
    }

    /// The positions of all objects, with the cloth at `vertices`.
    pub fn with_obstacles(&self, mut vertices: Vec<Point>) -> Vec<Point> {
        vertices.extend(&self.surface.given[vertices.len()..]);
        vertices
    }

    /// The given frame.
    pub fn start(&self, cloth: &Cloth) -> Checked {
        self.mendable(cloth, self.surface.given.clone(), &self.before)
    }

    /// It is `None` if a heuristic has thrown a vertex out of range.
    pub fn check(&self, cloth: &mut Cloth, at: Vec<Point>) -> Result<Option<Checked>> {
        if !at.iter().flat_map(|point| point.iter()).all(|c| c.abs() <= MAX_COORDINATE) {
            return Ok(None);
        }
        let found = crossings(cloth, self.positions(&at))?;
        Ok(Some(self.mendable(cloth, at, &found)))
    }

    fn mendable(&self, cloth: &Cloth, at: Vec<Point>, found: &Crossings) -> Checked {
        let with_obstacles =
            found.obstacles.iter().zip(&cloth.objects.obstacles).flat_map(|(found, obstacle)| {
                found.pairs.iter().map(|&[own, other]| [own, obstacle.first_face + other])
            });
        let pairs = with_obstacles.chain(found.pairs.iter().copied());
        let is_any_sunk = found.obstacles.iter().any(|found| found.vertices_inside > 0);
        Checked {
            pairs: pairs.filter(|&pair| self.surface.can_part(pair)).collect(),
            sunk: if is_any_sunk { self.solids.sunk(&self.surface, &at) } else { Vec::new() },
            at,
        }
    }
}
