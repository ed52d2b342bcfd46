//! What untangling did to a cloth.

use std::collections::BTreeSet;

use serde::Serialize;

use super::projection::TORN;
use super::task::Task;
use crate::cloth::{CheckOptions, Crossings, Positions};
use crate::{Point, Result};

/// A repaired frame, or the best one that was found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Untangled {
    /// The cloth's vertices.
    #[serde(skip)]
    pub vertices: Vec<Point>,
    /// Whether the exact check of those finds no faces that meet, and no vertex inside an obstacle.
    pub free: bool,
    /// For a [`straight`](super::UntangleOptions::straight) step, whether the exact sweep from the free frame finds no
    /// contact. It does unless obstacles or pinned vertices leave the cloth no room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_step: Option<bool>,
    /// How many pairs of faces met at the given positions, those with an obstacle's included.
    pub pairs_before: usize,
    /// How many of those touched at equal vertices with different indices, which [`weld`](crate::cloth::weld) joins.
    pub seam_pairs: usize,
    /// How many pairs still meet.
    pub pairs_after: usize,
    /// How many pairs of features are nearer than the thickness.
    pub too_near: usize,
    /// How many vertices have moved.
    pub moved: usize,
    /// How many of them are pinned. There are none, unless the only free frame found is the one to start from.
    pub pinned_moved: usize,
    /// The root mean square of the moves of all vertices.
    pub rms_move: f64,
    /// The longest move.
    pub max_move: f64,
    /// The relative change of length that 99 edges in 100 stay within. An edge that is shorter than a fifth of the
    /// median counts as that long.
    pub stretch_99: f64,
    /// The largest such change.
    pub max_stretch: f64,
    /// How much of the budget was spent.
    pub rounds: usize,
    /// The exact check of the vertices, which lists what is left.
    pub left: Crossings,
    /// The vertices on their way, if the options asked for them. It is not stable.
    #[doc(hidden)]
    #[serde(skip)]
    pub history: Vec<Vec<Point>>,
}

impl Untangled {
    /// What the user should know if an edge has become over twice as long, for the command line and Python.
    #[doc(hidden)]
    pub fn stretch_warning(&self) -> Option<String> {
        (self.max_stretch > TORN).then(|| {
            format!(
                "an edge has stretched by {:.0}%: the cloth has snagged, or its body or its thickness is too large for it",
                100.0 * self.max_stretch
            )
        })
    }
}

impl Task<'_> {
    /// `last` is the frame from which the step is to be straight.
    pub(super) fn report(mut self, mut at: Vec<Point>, last: Option<Positions>) -> Result<Untangled> {
        let (problem, surface) = (self.problem, &self.problem.surface);
        at.truncate(surface.cloth_vertices);
        surface.copies.iter().for_each(|&[copy, original]| at[copy as usize] = at[original as usize]);
        self.record(&at);
        let left = self.cloth.check(problem.positions(&at), &CheckOptions::default())?;
        let too_near = self.count_too_near(&at)?;
        let has_moved = |&vertex: &usize| at[vertex] != surface.given[vertex];
        let pinned = BTreeSet::from_iter(problem.options.pinned.iter().map(|&vertex| vertex as usize));
        let moves =
            Vec::from_iter(at.iter().zip(&surface.given).map(|(to, from)| (to - from).norm_squared()));
        let mut strains = Vec::from_iter(surface.edges.iter().map(|edge| edge.strain(&at).abs()));
        strains.sort_unstable_by_key(|strain| strain.to_bits());
        Ok(Untangled {
            free: left.is_free(),
            free_step: last.map(|last| self.is_step_free(&last, &at)).transpose()?,
            pairs_before: count_pairs(&problem.before),
            seam_pairs: problem.before.seam_pairs,
            pairs_after: count_pairs(&left),
            too_near,
            moved: (0..at.len()).filter(has_moved).count(),
            pinned_moved: pinned.into_iter().filter(has_moved).count(),
            rms_move: (moves.iter().sum::<f64>() / at.len() as f64).sqrt(),
            max_move: moves.into_iter().fold(0.0, f64::max).sqrt(),
            stretch_99: strains.get(strains.len() * 99 / 100).copied().unwrap_or_default(),
            max_stretch: strains.last().copied().unwrap_or_default(),
            rounds: self.rounds,
            history: self.history,
            vertices: at,
            left,
        })
    }
}

fn count_pairs(crossings: &Crossings) -> usize {
    crossings.pairs.len() + crossings.obstacles.iter().map(|obstacle| obstacle.pairs.len()).sum::<usize>()
}
