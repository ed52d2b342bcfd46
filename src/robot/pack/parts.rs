//! What is to be packed: each link's own balls, and its mesh. Equal links are one part, which is packed once.

use std::sync::Arc;

use super::options::RobotPackOptions;
use crate::error::ensure;
use crate::pack::Budget;
use crate::robot::Robot;
use crate::{Mesh, Result, Sphere};

/// A mesh, and the links that have it and ask the same of it.
pub(super) struct Part<'a> {
    pub links: Vec<usize>,
    pub mesh: &'a Arc<Mesh>,
    pub margin: f64,
    /// Its number of spheres, if the options fix that.
    pub count: Option<usize>,
}

pub(super) struct Parts<'a> {
    pub parts: Vec<Part<'a>>,
    /// Each link's own balls, with its margin.
    pub balls: Vec<Vec<Sphere>>,
}

impl<'a> Parts<'a> {
    pub fn new(robot: &'a Robot, options: &RobotPackOptions) -> Result<Self> {
        for name in options.link_spheres.keys().chain(options.link_margins.keys()) {
            ensure!(
                robot.links[robot.find_link(name)?].geometry.is_some(),
                "link `{name}` has no shape to cover"
            );
        }
        let (mut parts, mut balls) = (Vec::<Part<'_>>::new(), vec![Vec::new(); robot.links.len()]);
        let mut needed = 0;
        for (link, geometry) in robot.links_to_cover() {
            let name = &robot.links[link].name;
            let margin = options.link_margins.get(name).copied().unwrap_or(options.margin);
            let grown =
                |radius: f64| if margin == 0.0 { radius } else { (radius + margin).max(0.0).next_up() };
            balls[link]
                .extend(geometry.balls.iter().map(|ball| Sphere::new(ball.center, grown(ball.radius))));
            let (own, fixed) = (geometry.balls.len(), options.link_spheres.get(name).copied());
            let least = own + usize::from(geometry.mesh.is_some());
            ensure!(fixed.is_none_or(|count| count >= least), "link `{name}` needs at least {least} spheres");
            needed += fixed.filter(|_| geometry.mesh.is_some()).unwrap_or(least);
            let (Some(mesh), count) = (&geometry.mesh, fixed.map(|count| count - own)) else { continue };
            let is_equal = |part: &&mut Part<'_>| {
                Arc::ptr_eq(part.mesh, mesh) && (part.margin, part.count) == (margin, count)
            };
            match parts.iter_mut().find(is_equal) {
                Some(part) => part.links.push(link),
                None => parts.push(Part { links: vec![link], mesh, margin, count }),
            }
        }
        if let Budget::Spheres(budget) = options.budget {
            let links = robot.links_to_cover().count();
            let beyond = if needed > links { ", with their own spheres and fixed counts" } else { "" };
            ensure!(
                budget >= needed,
                "a budget of {budget} is too small: {links} links need at least {needed} spheres{beyond}"
            );
        }
        Ok(Self { parts, balls })
    }

    /// Each link's spheres, given each part's.
    pub fn by_link(&self, packed: &[Vec<Sphere>]) -> Vec<Vec<Sphere>> {
        let mut spheres = self.balls.clone();
        for (part, packed) in self.parts.iter().zip(packed) {
            part.links.iter().for_each(|&link| spheres[link].extend(packed));
        }
        spheres
    }
}
