//! Untangles the frames of a sequence.

use std::sync::Arc;

use serde::Serialize;

use super::{Frame, Sequence, WarningKind};
use crate::cloth::seams::Welding;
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
    pub unwelded: Mesh,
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
        let mut options = options.clone();
        if let Some(welding) = &self.welding {
            let lists = std::iter::once(&mut options.pinned).chain(&mut options.layers);
            lists.for_each(|vertices| *vertices = welding.representatives(vertices));
        }
        let mut untangled = self.reading(frame + 1, &given, |cloth| match free {
            Some(free) => cloth.untangle_from(free.positions(), given.positions(), &options),
            None => cloth.untangle(given.positions(), &options),
        })?;
        self.warn_of_seams(&given, untangled.seam_pairs);
        if let Some(warning) = self.cloth(&given)?.thickness_warning(options.thickness) {
            self.warn(WarningKind::Thickness, || warning);
        }
        if let Some(warning) = untangled.stretch_warning() {
            self.warn(WarningKind::Stretch, || format!("{}: {warning}", given.name));
        }
        // The verdict is of closed seams, even if they have drifted open since the first frame.
        if let Some(welding) = &self.welding {
            untangled.vertices = welding.closed(&untangled.vertices);
        }
        let faces = self.welding.as_ref().map_or(given.cloth.faces(), Welding::faces);
        let unwelded = Mesh::new(untangled.vertices.clone(), faces.to_vec())?;
        let cloth = given.cloth.with_vertices(untangled.vertices.clone())?;
        let meshes = Arc::new(Frame { name: given.name.clone(), cloth, obstacles: given.obstacles.clone() });
        Ok(UntangledFrame { frame, source: given.name.clone(), untangled, meshes, unwelded })
    }
}
