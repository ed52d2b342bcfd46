//! Packs a whole robot within one budget, so that its spheres block few poses.

mod clutter;
mod growth;
mod limits;
mod near_misses;
mod options;
mod parts;
mod sample;
mod survey;
mod tools;

pub use options::RobotPackOptions;

use self::growth::Growth;
use self::parts::Parts;
use self::sample::PoseSample;
use self::survey::Survey;
use super::sphere_checker::SphereChecker;
use super::task::Surroundings;
use super::{Robot, RobotMeasureOptions, SphereModel};
use crate::Result;
use crate::pack::Budget;
use crate::random::mix;

/// The most random poses that steer the spheres, for each step of effort.
const POSES: usize = 6000;

/// On the way to a fraction of blocked poses, that fraction is tested when the spheres have grown by this factor.
const TEST_PERIOD: f64 = 1.04;

/// Covers each link's shapes with spheres of its own, in its frame. The cover of the surface and the
/// solid is proven, as by [`pack::pack`](crate::pack::pack).
///
/// A sphere in the URDF stays one sphere, and equal links get equal spheres. The rest of the budget goes where it
/// frees the most poses: between links that pass each other, at the tools, and in the poses to keep free. What would
/// gain nothing is not spent. With a greatest protrusion, links that block many poses are held to less.
pub fn pack(robot: &Robot, options: &RobotPackOptions) -> Result<SphereModel> {
    options.check()?;
    let parts = Parts::new(robot, options)?;
    let surroundings = Surroundings::new(robot, &options.scene, &options.keep_free, &options.progress)?;
    let steering = options.unblock.then_some(&surroundings);
    let budget = match options.budget {
        Budget::MaxProtrusion(limit) => {
            return Ok(SphereModel::of(robot, limits::pack_within(limit, robot, &parts, steering, options)?));
        }
        budget => budget.count(),
    };
    // These are not the poses that `measure` tests with the same seed.
    let poses = POSES * usize::from(options.effort);
    let survey = steering.map(|surroundings| Survey::new(robot, surroundings, mix(options.seed), poses));
    let mut growth = Growth::new(robot, &parts, survey, options)?;
    let Some(fraction) = options.max_blocked else {
        while growth.step(budget)? {}
        return Ok(SphereModel::of(robot, growth.finish()?));
    };
    // These are, so that its report agrees.
    let poses = PoseSample::new(
        robot,
        surroundings.scene.as_ref(),
        options.seed,
        RobotMeasureOptions::default().poses,
    );
    grow_until(fraction, budget, robot, &mut growth, &poses)
}

/// The first spheres that block at most `fraction` of the free `poses`; or else the last within `budget`, with a warning.
fn grow_until(
    fraction: f64,
    budget: usize,
    robot: &Robot,
    growth: &mut Growth<'_>,
    poses: &PoseSample<'_>,
) -> Result<SphereModel> {
    let mut is_last = false;
    loop {
        if is_last || growth.checker().is_some_and(|drafts| poses.blocks_at_most(drafts, fraction)) {
            let spheres = growth.finish()?;
            let is_met = poses.blocks_at_most(&SphereChecker::new(robot, &spheres), fraction);
            if is_met || is_last {
                let (count, mut model) = (growth.count(), SphereModel::of(robot, spheres));
                let percent = 100.0 * fraction;
                model.warnings.extend((!is_met).then(|| {
                    format!("the search ended at {count} spheres, which still block over {percent}% of the free poses")
                }));
                return Ok(model);
            }
        }
        let next = TEST_PERIOD * growth.count() as f64;
        while !is_last && growth.count() as f64 <= next {
            is_last = !growth.step(budget)?;
        }
    }
}
