//! A robot's spheres by link, from this library or another tool.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Robot;
use super::names::of_link;
use super::rules::PlannerRules;
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::{Point, Progress, Result, Sphere, SphereTree, pack, spheres};

/// The spheres of a robot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SphereModel {
    /// Each link's spheres, in its frame. The radii include any buffer.
    pub links: BTreeMap<String, Vec<Sphere>>,
    /// What looked wrong in the file that it came from.
    pub warnings: Vec<String>,
    /// How much of each link's radii is cuRobo's buffer.
    pub(super) buffers: BTreeMap<String, f64>,
    pub(super) rules: Option<PlannerRules>,
}

impl From<BTreeMap<String, Vec<Sphere>>> for SphereModel {
    fn from(links: BTreeMap<String, Vec<Sphere>>) -> Self {
        Self { links, ..Self::default() }
    }
}

impl SphereModel {
    pub(super) fn of(robot: &Robot, spheres: Vec<Vec<Sphere>>) -> Self {
        let links = robot.link_names().map(String::from).zip(spheres);
        links.filter(|(_, spheres)| !spheres.is_empty()).collect::<BTreeMap<_, _>>().into()
    }

    /// The spheres of each of the robot's links, checked.
    pub(super) fn by_link(&self, robot: &Robot) -> Result<Vec<Vec<Sphere>>> {
        let own = |name: &str| {
            let spheres = self.links.get(name).cloned().unwrap_or_default();
            if !spheres.is_empty() {
                SphereTree::flat(spheres.clone()).map_err(|error| of_link(name, error))?;
            }
            Ok(spheres)
        };
        robot.link_names().map(own).collect()
    }
}

impl Robot {
    /// The spheres of `link` and of those fixed to it, in its frame and in the order of the links. Those
    /// that were moved are shrunk by a bound on the rounding error of the transform, so that a proof of cover
    /// in this frame holds for the originals.
    pub(super) fn body_spheres(&self, link: usize, spheres: &[Vec<Sphere>]) -> Vec<Sphere> {
        let moved = |other: usize| {
            let offset = self.relative_frame(other, link);
            let drift = if offset == nalgebra::Isometry3::identity() { 0.0 } else { FRAME_DRIFT / 2.0 };
            spheres[other].iter().map(move |sphere| {
                let moved = Sphere::new(offset * sphere.center, sphere.radius);
                Sphere::new(moved.center, (moved.radius - drift * moved.bounds().magnitude()).max(0.0))
            })
        };
        self.fixed_to(link).flat_map(moved).collect()
    }
}

/// Enlarges anyone's spheres until they are proven to cover the robot, as
/// [`pack::grow_to_cover`] does for a mesh.
///
/// Spheres on links that are fixed to a link help to cover it. Where there are none, the link gets one
/// around it. Links that the robot lacks are left out.
pub fn grow_to_cover(robot: &Robot, model: &SphereModel, progress: &Progress) -> Result<SphereModel> {
    let mut spheres = model.by_link(robot)?;
    let bare: Vec<_> =
        robot.links_to_cover().filter(|&(link, _)| robot.body_spheres(link, &spheres).is_empty()).collect();
    for (link, geometry) in bare {
        spheres[link].extend(Sphere::enclosing(geometry.outline.vertices()));
    }
    let grow = |(link, geometry): (usize, &super::LinkGeometry)| {
        progress.report("growing the spheres", link, spheres.len())?;
        let near = robot.body_spheres(link, &spheres);
        let mesh = geometry.to_cover(&near)?;
        let cover = spheres::prove_cover(&mesh, &near)?;
        Ok((
            link,
            if cover.covers_solid.unwrap_or(cover.covers_surface) {
                Vec::new()
            } else {
                pack::grow_to_cover(&mesh, &near)?
            },
        ))
    };
    let grown: Vec<_> =
        Vec::from_iter(robot.links_to_cover()).into_par_iter().map(grow).collect::<Result<_>>()?;
    for (link, grown) in grown {
        let mut grown = grown.iter();
        for other in robot.fixed_to(link) {
            for (sphere, new) in spheres[other].iter_mut().zip(&mut grown) {
                sphere.radius = sphere.radius.max(new.radius + FRAME_DRIFT * new.bounds().magnitude());
            }
        }
    }
    Ok(SphereModel { buffers: model.buffers.clone(), ..SphereModel::of(robot, spheres) })
}

/// For each link, the part of its surface that is in no sphere of its own or of a link fixed to it. It is
/// meant for pictures, as [`spheres::uncovered_surface`] is.
pub fn uncovered_surface(robot: &Robot, model: &SphereModel) -> Result<Vec<Vec<[Point; 3]>>> {
    let spheres = model.by_link(robot)?;
    let uncovered =
        |(index, link): (usize, &super::Link)| match (link.mesh(), robot.body_spheres(index, &spheres)) {
            (None, _) => Vec::new(),
            (Some(mesh), near) if near.is_empty() => mesh.triangles().collect(),
            (Some(mesh), near) => spheres::uncovered_surface(mesh, &near),
        };
    Ok(robot.links.iter().enumerate().map(uncovered).collect())
}
