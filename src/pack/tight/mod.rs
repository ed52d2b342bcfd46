//! Minimises the volume of the union of the spheres, subject to covering the solid.
//!
//! **Objective.** While the spheres cover, their waste (their volume outside the solid) is the union's volume
//! less a constant. That volume and its gradient come in closed form from the power diagram, with no query
//! on the mesh.
//!
//! **Constraints.** The solid is covered exactly when the power is at most 0 at each corner of the power
//! cells restricted to it (see [`fit`]). So there are finitely many constraints, and no samples.
//!
//! **Continuous optimisation.** [`step`] linearises the nearly active constraints and solves a quadratic
//! program, which is one step of projected gradient descent. [`descent`] repeats it, with momentum, down to
//! a local minimum. It rebuilds the diagram only every few steps, and follows the corners in between.
//!
//! **Discrete optimisation.** The set grows from one sphere by splitting, as a codebook does in Linde, Buzo
//! and Gray 1980. [`patches`] estimates each sphere's waste and the cost of removing it; [`moves`] removes
//! the cheapest spheres and splits the most wasteful, along a direction from [`cut`]; [`search`] follows each
//! such move with a descent. At the full count the moves go on, as an iterated local search ([`level`]).
//! [`plan`] sets how many there are.
//!
//! **Trees** are built from the top down. Families may take on surface a little outside their parents, so
//! that their borders follow the children. [`mod@settle`] then fits the ancestors again, from the bottom up.
//!
//! **Variants.** [`protrusion`] meets a limit on protrusion in place of a count, and [`draft`] leaves the choice
//! among moves to a robot's packer, for which [`keep_outs`] adds a penalty for entering given balls.

mod cut;
mod descent;
mod draft;
mod keep_outs;
mod level;
mod moments;
mod moves;
mod patches;
mod plan;
mod protrusion;
mod search;
mod settle;
mod step;

pub(super) use self::descent::StepSchedule;
pub(crate) use self::draft::{Draft, Drafter, Variation};
pub(crate) use self::keep_outs::KeepOut;
pub(super) use self::moments::Moments;
use self::search::Deadline;
pub(super) use self::settle::{fit_ancestors, settle};
pub(super) use self::step::PatchShape;
use super::fit::{self, NormalizedMesh};
use super::{Budget, PackOptions};
use crate::measure::union_volume;
use crate::{Mesh, Result, SphereTree};

/// How far outside a sphere its descendants may take on surface, in mean depths of its level's patches: for the
/// leaves' parents, and above. The leaves decide every query's answer, so the parents give way to them.
const SLACKS: [f64; 2] = [3.0, 0.3];

pub(super) fn pack(mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
    // A tree's level has until its part of the time is up: half for the leaves, a quarter for their parents, and so on.
    let deadlines =
        [1.0, 0.5, 0.25, 0.125].map(|part| Deadline::after(options.time_limit.map(|all| all * part)));
    let normalized = NormalizedMesh::for_budget(mesh, options.budget);
    let (mut levels, surface) = fit::build(&normalized, options, |problem| match options.budget {
        Budget::MaxProtrusion(limit) => protrusion::solve(problem, limit, options, deadlines[0]),
        Budget::Tree { depth, .. } => {
            let below = depth - problem.above.len();
            let mut solution = level::solve(problem, options, deadlines[below.min(3)])?;
            solution.level.slack *= SLACKS[usize::from(below != 1)];
            Ok(solution)
        }
        _ => level::solve(problem, options, deadlines[0]),
    })?;
    if levels.len() > 2 {
        fit_ancestors(&normalized, surface, &mut levels[1..], &options.progress)?;
    }
    // Given spheres may be better than anything that the search finds from them.
    if matches!(options.budget, Budget::Spheres(count) if (1..=count).contains(&options.start.len())) {
        let grown = fit::grow_flat(mesh, &options.start, &options.progress)?;
        if union_volume(&grown)? < union_volume(&levels[0].spheres)? {
            return SphereTree::flat(grown);
        }
    }
    SphereTree::new(levels)
}
