//! How well spheres fit a robot, and how many of its free poses they put in collision.

mod advice;
mod options;
mod poses;
mod waste;

pub use options::RobotMeasureOptions;
pub use poses::{BlockedPair, BlockedPoses, KeptTasks, PoseVerdict};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::poses::PoseTests;
use super::sphere_checker::SphereChecker;
use super::task::Surroundings;
use super::{IgnoreReason, LinkGeometry, MAX_POSES, Mount, Robot, SphereModel, names};
use crate::error::ensure;
use crate::measure::{gaps, worst_protrusion};
use crate::spheres::{Union, prove_union};
use crate::{Estimate, Progress, Result, Sphere};

/// The measures of a whole robot's spheres, in metres and cubic metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RobotMeasures {
    /// The number of spheres on the robot's links.
    pub spheres: usize,
    /// Whether every link's surface is covered.
    pub covers_surface: bool,
    /// Whether every link's solid is too. `None` if none is found uncovered, but one is a sheet or a soup.
    pub covers_solid: Option<bool>,
    /// The fraction of all links' area that is not.
    pub surface_uncovered: Estimate,
    /// The worst of the links' gaps; `None` if a link has no sphere to measure from.
    pub worst_gap: Option<f64>,
    /// The worst of the links' protrusions.
    pub worst_protrusion: Option<f64>,
    /// The sum of the links' wastes.
    pub waste_volume: Estimate,
    /// Each link that has shapes or spheres.
    pub links: Vec<LinkMeasures>,
    /// The links whose shapes no measure speaks of: those skipped, or wholly below the mounting band.
    pub skipped_links: Vec<String>,
    /// The model's links that the robot lacks. Their spheres count for nothing.
    pub unknown_links: Vec<String>,
    /// The random poses that the spheres block; `None` if none that was tested is free for the shapes.
    pub blocked_poses: Option<BlockedPoses>,
    /// Each of the SRDF's poses.
    pub named_poses: Vec<PoseVerdict>,
    /// What is left of the poses to keep free, if any were given.
    pub keep_free: Option<KeptTasks>,
    /// The pairs of links with spheres that are not tested in any pose.
    pub ignored_pairs: Vec<IgnoredPair>,
    /// The mounting plane, below whose band the base is not measured.
    pub mount: Option<Mount>,
    /// How far the base's spheres reach below the mounting plane, if there is one.
    pub below_mount: Option<f64>,
    /// What the model's reader warned of, each unknown link, and what would keep a planner from moving.
    pub warnings: Vec<String>,
}

/// Two links that are not tested against each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct IgnoredPair {
    /// Their names.
    pub links: [String; 2],
    /// Why they are not.
    pub reason: IgnoreReason,
}

/// The measures of one link. Spheres on links that are fixed to it help to cover it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LinkMeasures {
    /// The link's name.
    pub link: String,
    /// The number of its own spheres.
    pub spheres: usize,
    /// The area of its shapes.
    pub area: f64,
    /// Whether every point of their surface is covered. A `true` is proven.
    pub covers_surface: bool,
    /// Whether every point of their solid is too. `None` for a sheet or a soup.
    pub covers_solid: Option<bool>,
    /// The fraction of the area that is not covered.
    pub surface_uncovered: Estimate,
    /// The greatest distance from the surface to the spheres; `None` if there is no sphere.
    pub worst_gap: Option<f64>,
    /// The greatest distance from its own spheres to its shapes; `None` if it lacks either.
    pub worst_protrusion: Option<f64>,
    /// The volume of its spheres outside its shapes and those fixed to it. Overlaps count once.
    pub waste_volume: Estimate,
}

/// Audits anyone's spheres against the robot's shapes.
pub fn measure(robot: &Robot, model: &SphereModel, options: &RobotMeasureOptions) -> Result<RobotMeasures> {
    ensure!(options.poses <= MAX_POSES, "at most {MAX_POSES} poses can be tested");
    let spheres = model.by_link(robot)?;
    let surroundings = Surroundings::new(robot, &options.scene, &options.keep_free, &options.progress)?;
    let listed =
        (0..spheres.len()).filter(|&link| robot.links[link].geometry.is_some() || !spheres[link].is_empty());
    let of_link = |link| measure_link(robot, link, &spheres, options);
    let links: Vec<LinkMeasures> =
        Vec::from_iter(listed).into_par_iter().map(of_link).collect::<Result<_>>()?;
    let area = links.iter().map(|link| link.area).sum::<f64>().max(f64::MIN_POSITIVE);
    let uncovered = sum(links.iter().map(|link| (link.surface_uncovered, link.area / area)));
    let is_unknown = |name: &&String| robot.link_names().all(|known| known != *name);
    let unknown_links: Vec<String> = model.links.keys().filter(is_unknown).cloned().collect();
    let unknown_warnings = unknown_links.iter().map(|name| names::unknown("link", name, robot.link_names()));
    let tests = PoseTests { robot, checker: SphereChecker::new(robot, &spheres), surroundings };
    let (blocked_poses, named_poses) = (tests.random(options)?, tests.named());
    let keep_free = tests.tasks(&options.progress)?;
    let below = |plane: f64| {
        let base = robot.body_spheres(0, &spheres);
        base.iter().map(|sphere| plane - sphere.center.z + sphere.radius).fold(0.0, f64::max)
    };
    let mut warnings: Vec<String> = model.warnings.iter().cloned().chain(unknown_warnings).collect();
    warnings.extend(model.rules.as_ref().and_then(|rules| rules.warning(robot, &spheres)));
    if options.poses > 0 && blocked_poses.is_none() {
        warnings
            .push("the shapes themselves collide in every pose: give an SRDF of the pairs to ignore".into());
    }
    warnings.extend(blocked_poses.iter().flat_map(|blocked| advice::warnings(robot, blocked)));
    let blocked = named_poses.iter().filter(|pose| pose.is_blocked()).map(|pose| pose.name.as_str());
    warnings.extend(
        names::listed(blocked)
            .map(|names| format!("the spheres block named poses, which more of them may free: {names}")),
    );
    let solids = Vec::from_iter(links.iter().filter(|link| link.area > 0.0).map(|link| link.covers_solid));
    let ignored = |(pair, reason): ([usize; 2], _)| IgnoredPair {
        links: pair.map(|link| robot.links[link].name.clone()),
        reason,
    };
    Ok(RobotMeasures {
        covers_solid: [Some(false), None]
            .into_iter()
            .find(|worst| solids.contains(worst))
            .unwrap_or(Some(true)),
        worst_protrusion: links.iter().filter_map(|link| link.worst_protrusion).reduce(f64::max),
        skipped_links: robot
            .links
            .iter()
            .filter(|link| link.is_left_out)
            .map(|link| link.name.clone())
            .collect(),
        ignored_pairs: robot.ignored_pairs(&spheres).into_iter().map(ignored).collect(),
        mount: robot.mount,
        spheres: spheres.iter().map(Vec::len).sum(),
        covers_surface: links.iter().all(|link| link.covers_surface),
        surface_uncovered: Estimate { high: uncovered.high.min(1.0), ..uncovered },
        worst_gap: links.iter().try_fold(0.0f64, |worst, link| Some(worst.max(link.worst_gap?))),
        waste_volume: sum(links.iter().map(|link| (link.waste_volume, 1.0))),
        links,
        blocked_poses,
        named_poses,
        keep_free,
        below_mount: robot.mount.map(|mount| below(mount.plane)),
        warnings,
        unknown_links,
    })
}

/// The weighted sum of independent estimates.
fn sum(terms: impl Iterator<Item = (Estimate, f64)>) -> Estimate {
    let (value, squares) = terms.fold((0.0, 0.0), |(value, squares), (term, weight)| {
        (value + weight * term.value, squares + (weight * term.half_width()).powi(2))
    });
    Estimate::around(value, f64::sqrt(squares))
}

fn measure_link(
    robot: &Robot,
    link: usize,
    spheres: &[Vec<Sphere>],
    options: &RobotMeasureOptions,
) -> Result<LinkMeasures> {
    let (near, own, progress) = (robot.body_spheres(link, spheres), &spheres[link], &options.progress);
    let seed = crate::random::mix(options.seed) ^ link as u64;
    let mut found = LinkMeasures {
        link: robot.links[link].name.clone(),
        spheres: own.len(),
        area: 0.0,
        covers_surface: true,
        covers_solid: None,
        surface_uncovered: Estimate::exact(0.0),
        worst_gap: Some(0.0),
        worst_protrusion: None,
        waste_volume: waste::of_link(robot, link, spheres, seed),
    };
    let Some(geometry) = &robot.links[link].geometry else { return Ok(found) };
    found.area = geometry.outline.area();
    if near.is_empty() {
        let (covers_solid, all) =
            (geometry.outline.solid().is_bounded().then_some(false), Estimate::exact(1.0));
        return Ok(LinkMeasures {
            covers_surface: false,
            covers_solid,
            surface_uncovered: all,
            worst_gap: None,
            ..found
        });
    }
    let (mesh, union) = (geometry.to_cover(&near)?, Union::new(&near));
    let cover = prove_union(&mesh, &union, progress)?;
    (found.covers_surface, found.covers_solid) = (cover.covers_surface, cover.covers_solid);
    if !cover.covers_surface {
        let (fraction, gap) = gaps(&mesh, &union, seed, progress)?;
        (found.surface_uncovered, found.worst_gap) = (fraction, Some(gap));
    }
    found.worst_protrusion = (!own.is_empty()).then(|| protrusion(geometry, own, progress)).transpose()?;
    Ok(found)
}

/// The greatest distance from `spheres` to the shapes. For one that is concentric with a ball of the URDF,
/// it is taken as the difference of the radii.
fn protrusion(geometry: &LinkGeometry, spheres: &[Sphere], progress: &Progress) -> Result<f64> {
    let (mut worst, mut others) = (0.0f64, Vec::new());
    for sphere in spheres {
        match geometry
            .balls
            .iter()
            .filter(|ball| ball.center == sphere.center)
            .map(|ball| ball.radius)
            .reduce(f64::max)
        {
            Some(radius) => worst = worst.max(sphere.radius - radius),
            None => others.push(*sphere),
        }
    }
    Ok(if others.is_empty() {
        worst
    } else {
        worst.max(worst_protrusion(&geometry.outline, &others, progress)?)
    })
}
