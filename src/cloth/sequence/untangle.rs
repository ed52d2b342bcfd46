//! Untangles the frames of a sequence.

use std::sync::Arc;

use serde::Serialize;

use super::{Frame, Sequence};
use crate::cloth::{UntangleOptions, Untangled};
use crate::{Error, Mesh, Result};

/// The answer of [`Sequence::untangle`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UntangledFrame {
    /// The frame's index.
    pub frame: usize,
    /// Its name.
    pub source: String,
    /// What was done.
    #[serde(flatten)]
    pub untangled: Untangled,
    /// The repaired frame, from which the next one can start.
    #[serde(skip)]
    pub meshes: Arc<Frame>,
    /// The repaired cloth with the faces that it was read with, which welding has not changed.
    #[serde(skip)]
    pub cloth: Mesh,
}

impl Sequence<'_> {
    /// [`Cloth::untangle`](crate::cloth::Cloth::untangle) for one frame, or with a `free` one that has the same faces,
    /// [`Cloth::untangle_from`](crate::cloth::Cloth::untangle_from).
    ///
    /// To repair an animation, start each frame from the last result, with [`UntangleOptions::straight`].
    pub fn untangle(
        &mut self,
        frame: usize,
        free: Option<&Frame>,
        options: &UntangleOptions,
    ) -> Result<UntangledFrame> {
        let given = self.frame(frame)?;
        if let Some(change) = free.and_then(|free| given.difference(free)) {
            return Err(Error::Invalid(format!(
                "{change}; one frame can start from another only with the same faces"
            )));
        }
        let untangled = self.reading(frame + 1, &given, |cloth| match free {
            Some(free) => cloth.untangle_from(free.positions(), given.positions(), options),
            None => cloth.untangle(given.positions(), options),
        })?;
        self.warn_of_seams(&given, untangled.seam_pairs);
        let repaired = given.cloth.with_vertices(untangled.vertices.clone())?;
        let cloth = self.welding.as_ref().map_or(Ok(repaired.clone()), |welding| welding.undo(&repaired))?;
        let meshes = Frame { name: given.name.clone(), cloth: repaired, obstacles: given.obstacles.clone() };
        Ok(UntangledFrame { frame, source: given.name.clone(), untangled, meshes: Arc::new(meshes), cloth })
    }
}
