//! The links' meshes as jobs for the packer. A job that was done before is not done again.

use std::sync::Arc;

use rayon::prelude::*;

use super::allot::{Curve, allot};
use super::steer::Steering;
use super::{RobotPackOptions, of_link};
use crate::error::ensure;
use crate::pack::{Budget, Obstacle, PackOptions, cost_curve, pack_among};
use crate::robot::Robot;
use crate::{Mesh, Result, Sphere};

/// No curve is traced farther: from here on its tail tells enough.
const LONGEST_CURVE: usize = 256;

/// A link's mesh, and what is asked for it.
struct Part<'a> {
    link: usize,
    mesh: &'a Arc<Mesh>,
    margin: f64,
    /// Whether its count comes from sharing the budget.
    is_free: bool,
    budget: Budget,
    obstacles: Vec<Obstacle>,
    curve: Option<Curve>,
    /// The last spheres, and their effort, while they suit the budget and the obstacles.
    packed: Option<(u8, Vec<Sphere>)>,
}

pub(super) struct Parts<'a> {
    robot: &'a Robot,
    options: &'a RobotPackOptions,
    parts: Vec<Part<'a>>,
    /// The spheres that the free parts share.
    shared: usize,
    /// Each link's own balls, with its margin.
    balls: Vec<Vec<Sphere>>,
}

impl<'a> Parts<'a> {
    pub fn new(robot: &'a Robot, options: &'a RobotPackOptions) -> Result<Self> {
        for name in options.link_spheres.keys().chain(options.link_margins.keys()) {
            ensure!(
                robot.links[robot.find_link(name)?].geometry.is_some(),
                "link `{name}` has no shape to cover"
            );
        }
        let (mut parts, mut balls, mut taken) = (Vec::new(), vec![Vec::new(); robot.links.len()], 0);
        for (link, geometry) in robot.shaped() {
            let name = &robot.links[link].name;
            let margin = options.link_margins.get(name).copied().unwrap_or(options.margin);
            let grown =
                |radius: f64| if margin == 0.0 { radius } else { (radius + margin).max(0.0).next_up() };
            balls[link]
                .extend(geometry.balls.iter().map(|ball| Sphere::new(ball.center, grown(ball.radius))));
            let (own, fixed) = (geometry.balls.len(), options.link_spheres.get(name).copied());
            let least = own + usize::from(geometry.mesh.is_some());
            ensure!(fixed.is_none_or(|count| count >= least), "link `{name}` needs at least {least} spheres");
            taken += fixed.filter(|_| geometry.mesh.is_some()).unwrap_or(own);
            parts.extend(geometry.mesh.as_ref().map(|mesh| Part {
                link,
                mesh,
                margin,
                is_free: fixed.is_none() && matches!(options.budget, Budget::Spheres(_)),
                budget: fixed.map_or(options.budget, |count| Budget::Spheres(count - own)),
                obstacles: Vec::new(),
                curve: None,
                packed: None,
            }));
        }
        let mut shared = 0;
        if let Budget::Spheres(budget) = options.budget {
            let (least, links) =
                (taken + parts.iter().filter(|part| part.is_free).count(), robot.shaped().count());
            let beyond = if least > links { ", with their own spheres and fixed counts" } else { "" };
            ensure!(
                budget >= least,
                "a budget of {budget} is too small: {links} links need at least {least} spheres{beyond}"
            );
            shared = budget - taken;
            // A first guess, which sets how far each curve is traced.
            let area: f64 = parts.iter().filter(|part| part.is_free).map(|part| part.mesh.area()).sum();
            for part in parts.iter_mut().filter(|part| part.is_free) {
                part.budget = Budget::Spheres((shared as f64 * part.mesh.area() / area) as usize);
            }
        }
        Ok(Self { robot, options, parts, shared, balls })
    }

    /// Each link's spheres, at `effort` or better, with the budget shared to suit the obstacles.
    pub fn pack(&mut self, steering: &Steering<'_>, effort: u8) -> Result<Vec<Vec<Sphere>>> {
        for part in self.parts.iter_mut().filter(|part| matches!(part.budget, Budget::Spheres(_))) {
            let obstacles = steering.obstacles(part.link, part.margin);
            if obstacles != part.obstacles {
                (part.obstacles, part.curve, part.packed) = (obstacles, None, None);
            }
        }
        self.share()?;
        let is_due = |part: &Part<'_>| part.packed.as_ref().is_none_or(|(done, _)| *done < effort);
        let packed = self.each(
            is_due,
            |a, b| (a.budget, a.margin) == (b.budget, b.margin),
            |part| {
                let options = PackOptions { effort, ..self.options.for_mesh(part.budget, part.margin) };
                let tree = pack_among(part.mesh, &part.obstacles, &options);
                Ok(tree.map_err(|error| of_link(&self.robot.links[part.link].name, error))?.leaves().to_vec())
            },
        )?;
        packed.into_iter().for_each(|(part, spheres)| self.parts[part].packed = Some((effort, spheres)));
        let mut spheres = self.balls.clone();
        for part in &self.parts {
            spheres[part.link].extend(part.packed.iter().flat_map(|(_, spheres)| spheres));
        }
        Ok(spheres)
    }

    /// Cuts the protrusion that `link` may have beyond its margin to this `share`. Says whether it has a limit.
    pub fn tighten(&mut self, link: usize, share: f64) -> bool {
        let Some(part) = self.parts.iter_mut().find(|part| part.link == link) else { return false };
        let Budget::MaxProtrusion(limit) = &mut part.budget else { return false };
        let margin = part.margin.max(0.0);
        (*limit, part.packed) = (margin + (*limit - margin) * share, None);
        true
    }

    /// Ends once every curve reaches near its count. One that does not is traced three times as far.
    fn share(&mut self) -> Result<()> {
        let free: Vec<usize> = (0..self.parts.len()).filter(|&part| self.parts[part].is_free).collect();
        let longest = (self.shared + 1 - free.len()).min(LONGEST_CURVE);
        let is_due = |part: &Part<'_>| {
            let is_short = |curve: &Curve| curve.reach() < (part.budget.count() * 2 / 3).min(longest);
            part.is_free && part.curve.as_ref().is_none_or(is_short)
        };
        let (options, links) = (self.options, self.robot.links.len());
        let trace = |part: &Part<'_>| {
            options.progress.report("sharing the budget", part.link, links)?;
            let most = (2 * part.budget.count()).max(5).min(longest);
            let volumes = cost_curve(part.mesh, &part.obstacles, most, options.seed);
            Ok(Curve::new(volumes, part.mesh.volume().map_or(0.0, |volume| volume.value)))
        };
        loop {
            let curves = self.each(is_due, |_, _| true, trace)?;
            if curves.is_empty() {
                return Ok(());
            }
            curves.into_iter().for_each(|(part, curve)| self.parts[part].curve = Some(curve));
            let curves: Vec<&Curve> = self.parts.iter().filter_map(|part| part.curve.as_ref()).collect();
            for (&part, count) in free.iter().zip(allot(&curves, self.shared)) {
                let part = &mut self.parts[part];
                if std::mem::replace(&mut part.budget, Budget::Spheres(count)) != part.budget {
                    part.packed = None;
                }
            }
        }
    }

    /// Does `work` for each part that is due: once for those with one mesh and equal obstacles that `agree`.
    fn each<T: Clone + Send>(
        &self,
        is_due: impl Fn(&Part<'_>) -> bool,
        agree: impl Fn(&Part<'_>, &Part<'_>) -> bool,
        work: impl Fn(&Part<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<(usize, T)>> {
        let (mut jobs, mut takers) = (Vec::<&Part<'_>>::new(), Vec::new());
        for (index, part) in self.parts.iter().enumerate().filter(|(_, part)| is_due(part)) {
            let is_twin = |job: &&Part<'_>| {
                Arc::ptr_eq(job.mesh, part.mesh) && job.obstacles == part.obstacles && agree(job, part)
            };
            let twin = jobs.iter().position(is_twin);
            takers.push((index, twin.unwrap_or(jobs.len())));
            jobs.extend(twin.is_none().then_some(part));
        }
        let results: Vec<Result<T>> = jobs.into_par_iter().with_max_len(1).map(&work).collect();
        let results: Vec<T> = results.into_iter().collect::<Result<_>>()?;
        Ok(takers.into_iter().map(|(index, job)| (index, results[job].clone())).collect())
    }
}
