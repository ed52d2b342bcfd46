//! Packs a whole robot within one budget.

mod allocate;
mod limits;
mod options;
mod parts;
mod steer;

pub use options::RobotPackOptions;

use self::parts::LinkJobs;
use self::steer::Steering;
use super::{Robot, SphereModel};
use crate::Result;
use crate::pack::Budget;
use crate::random::mix;

/// The most packings at the lowest effort that are made only to find the poses that spheres block.
const DRAFTS: usize = 2;

/// The most packings that are made again because a named pose is blocked.
const RETRIES: usize = 3;

/// Covers each link's shapes with spheres of its own, in its frame. The cover of the surface and the
/// solid is proven, as by [`pack::pack`](crate::pack::pack).
///
/// A sphere in the URDF stays one sphere. The rest of the budget goes where it saves the most waste and
/// frees the most poses. With a greatest protrusion, links that block many poses are held to less.
pub fn pack(robot: &Robot, options: &RobotPackOptions) -> Result<SphereModel> {
    options.check()?;
    let (mut parts, mut steering) = (LinkJobs::new(robot, options)?, Steering::new(robot));
    if !options.unblock || robot.joints.is_empty() {
        return Ok(SphereModel::of(robot, parts.pack(&steering, options.effort)?));
    }
    if let Budget::MaxProtrusion(_) = options.budget {
        return Ok(SphereModel::of(robot, limits::unblock(robot, &mut parts, &steering, options)?));
    }
    for draft in 0..DRAFTS {
        let spheres = parts.pack(&steering, 1)?;
        // These are not the poses that `measure` tests with the same seed.
        let is_blocked = steering.sample(&spheres, mix(options.seed) ^ draft as u64);
        if steering.check_named(&spheres, 1.0) == 0 && !is_blocked {
            break;
        }
    }
    let mut best = (usize::MAX, Vec::new());
    for retry in 0..=RETRIES {
        let spheres = parts.pack(&steering, options.effort)?;
        let blocked = steering.check_named(&spheres, f64::from(2 << retry));
        if blocked < best.0 {
            best = (blocked, spheres);
        }
        if blocked == 0 {
            break;
        }
    }
    Ok(SphereModel::of(robot, best.1))
}
