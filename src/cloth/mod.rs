//! Where cloth crosses or nears itself in one frame, when it first will between two, how it gets by, and how it comes free.
//! `docs/cloth.md` has the guarantees.

mod advance;
mod contacts;
mod crossing;
mod culling;
mod groups;
mod near;
mod objects;
mod pairs;
mod rest;
mod seams;
mod sequence;
mod sorting;
mod tree;
mod untangle;
mod watch;

pub use advance::{Advance, AdvanceOptions, Waypoint};
pub use contacts::{
    Contact, Contacts, EdgeEdge, ObstacleContacts, SafeMoves, Step, StepOptions, SweepOptions, VertexFace,
};
pub use crossing::{CheckOptions, Crossings, Curve, CurveKind, ObstacleCrossings};
pub use culling::{Culling, Facing, facing_direction, front_facing};
pub use groups::VertexGroups;
pub use near::{Near, NearEdgeEdge, NearOptions, NearVertexFace, ObstacleNear};
pub use objects::Positions;
pub use seams::weld;
pub use sequence::{Frame, FrameCrossings, Sequence, Tangle, TangleOptions, UntangledFrame};
pub use untangle::{UntangleMethod, UntangleOptions, Untangled};

use self::objects::Objects;
use crate::{Mesh, Result};

/// The faces of a cloth and of its obstacles, ready for queries at any positions of their vertices.
///
/// Keep it from frame to frame: each query builds its hierarchy once, and refits it afterwards.
/// Vertices that no face uses take no part.
///
/// ```
/// use osculate::cloth::{CheckOptions, Cloth, StepOptions};
/// use osculate::{Vector, shapes};
///
/// let (sheet, ball) = (shapes::sheet(4.0, 4.0, 9, 9)?, shapes::sphere(1.0, 2)?);
/// let at = |height| -> Vec<_> { sheet.vertices().iter().map(|p| p + Vector::y() * height).collect() };
/// let mut cloth = Cloth::new(&sheet, &[ball])?;
/// assert!(cloth.check(&at(2.0), &CheckOptions::default())?.is_free());
/// let step = cloth.safe_step(&at(2.0), &at(-2.0), &StepOptions::default())?;
/// assert!((0.19..0.21).contains(&step.fraction));
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cloth {
    objects: Objects,
    checker: crossing::Checker,
    /// The positions of the last check, if there are obstacles.
    checked: objects::Placement,
    rest: rest::Rest,
    /// For queries on a step, and for those on one moment.
    sweeper: pairs::Searcher<2>,
    neighbours: pairs::Searcher<1>,
    kept: pairs::Kept,
}

impl Cloth {
    /// `cloth` may hold several garments. Obstacles are tested against it, but neither against
    /// themselves nor against each other.
    pub fn new(cloth: &Mesh, obstacles: &[Mesh]) -> Result<Self> {
        let ((checker, checked, sweeper, neighbours, kept), rest) =
            (Default::default(), rest::Rest::new(cloth.vertices()));
        Ok(Self {
            objects: Objects::new(cloth, obstacles)?,
            checker,
            checked,
            rest,
            sweeper,
            neighbours,
            kept,
        })
    }
}
