//! What untangling may do, and what it must keep.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::{Progress, Result};

/// How [`Cloth::untangle`](crate::cloth::Cloth::untangle) works.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UntangleOptions {
    /// The distance that features are to keep, as in [`Cloth::advance`](crate::cloth::Cloth::advance). It is at most
    /// the median height of the cloth's triangles, and by default 0.
    pub thickness: f64,
    /// The vertices that stay where they are.
    pub pinned: Vec<u32>,
    /// The vertices of each layer, from the innermost out. Where two layers cross, the later one is put on the side that
    /// is away from the nearest solid obstacle, or if there is none, that the earlier one's normals point to. This
    /// guides the choice of sides, and the verdict does not check it. A free frame's own order comes first.
    pub layers: Vec<Vec<u32>>,
    /// From a free frame, reach the result on one straight line for each vertex, so that a sweep between the two finds
    /// no contact. That is what the frames of an animation need. With no free frame it has no effect.
    pub straight: bool,
    /// The budget, by default 1,000. A round is one move of the cloth and one exact check.
    pub rounds: usize,
    /// The seed of the local search.
    pub seed: u64,
    /// Watches the rounds.
    #[serde(skip)]
    pub progress: Progress,
    /// For the experiment's baseline. It is not stable.
    #[doc(hidden)]
    #[serde(skip)]
    pub method: UntangleMethod,
    /// Keep [`Untangled::history`](super::Untangled::history), for the viewer. It is not stable.
    #[doc(hidden)]
    #[serde(skip)]
    pub keeps_history: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// Which heuristics take part.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UntangleMethod {
    /// All of them in turn.
    #[default]
    All,
    /// Contour minimisation alone.
    Contours,
}

impl Default for UntangleOptions {
    fn default() -> Self {
        let (pinned, layers, progress, method, keeps_history, _rest_default) = Default::default();
        Self {
            thickness: 0.0,
            pinned,
            layers,
            straight: false,
            rounds: 1000,
            seed: 1,
            progress,
            method,
            keeps_history,
            _rest_default,
        }
    }
}

impl UntangleOptions {
    /// Checks that the vertices are among the cloth's, and that none is in two layers.
    pub(super) fn check_vertices(&self, count: usize) -> Result<()> {
        for &vertex in &self.pinned {
            ensure!(
                (vertex as usize) < count,
                "vertex {vertex} is pinned, but the cloth has {count} vertices"
            );
        }
        let mut layer_of = vec![None; count];
        for (layer, vertices) in self.layers.iter().enumerate() {
            for &vertex in vertices {
                ensure!(
                    (vertex as usize) < count,
                    "vertex {vertex} is in layer {layer}, but the cloth has {count} vertices"
                );
                let first = *layer_of[vertex as usize].get_or_insert(layer);
                ensure!(first == layer, "vertex {vertex} is in both layer {first} and layer {layer}");
            }
        }
        Ok(())
    }
}
