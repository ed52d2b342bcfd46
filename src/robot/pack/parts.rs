//! Packs each link's mesh with its part of the budget. A result is kept until its inputs change.

use std::sync::Arc;

use rayon::prelude::*;

use super::allocate::{WasteCurve, allocate};
use super::options::RobotPackOptions;
use super::steer::Steering;
use crate::error::ensure;
use crate::pack::{Budget, KeepOut, PackOptions, cost_curve, pack_among};
use crate::robot::Robot;
use crate::robot::names::of_link;
use crate::{Mesh, Result, Sphere};

/// The highest count at which waste is estimated. Beyond it the curve is extrapolated.
const LONGEST_CURVE: usize = 256;

/// A link's mesh, and what is asked for it.
struct LinkJob<'a> {
    link: usize,
    mesh: &'a Arc<Mesh>,
    margin: f64,
    /// Whether its count is allocated from the common budget, and not fixed by the options.
    is_allocated: bool,
    budget: Budget,
    obstacles: Vec<KeepOut>,
    curve: Option<WasteCurve>,
    /// The last spheres, and their effort, while they suit the budget and the obstacles.
    packed: Option<(u8, Vec<Sphere>)>,
}

pub(super) struct LinkJobs<'a> {
    robot: &'a Robot,
    options: &'a RobotPackOptions,
    parts: Vec<LinkJob<'a>>,
    /// The number of spheres to allocate among the parts whose counts are not fixed.
    common_budget: usize,
    /// Each link's own balls, with its margin.
    balls: Vec<Vec<Sphere>>,
}

impl<'a> LinkJobs<'a> {
    pub fn new(robot: &'a Robot, options: &'a RobotPackOptions) -> Result<Self> {
        for name in options.link_spheres.keys().chain(options.link_margins.keys()) {
            ensure!(
                robot.links[robot.find_link(name)?].geometry.is_some(),
                "link `{name}` has no shape to cover"
            );
        }
        let (mut parts, mut balls, mut taken) = (Vec::new(), vec![Vec::new(); robot.links.len()], 0);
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
            taken += fixed.filter(|_| geometry.mesh.is_some()).unwrap_or(own);
            parts.extend(geometry.mesh.as_ref().map(|mesh| LinkJob {
                link,
                mesh,
                margin,
                is_allocated: fixed.is_none() && matches!(options.budget, Budget::Spheres(_)),
                budget: fixed.map_or(options.budget, |count| Budget::Spheres(count - own)),
                obstacles: Vec::new(),
                curve: None,
                packed: None,
            }));
        }
        let mut common_budget = 0;
        if let Budget::Spheres(budget) = options.budget {
            let (least, links) = (
                taken + parts.iter().filter(|part| part.is_allocated).count(),
                robot.links_to_cover().count(),
            );
            let beyond = if least > links { ", with their own spheres and fixed counts" } else { "" };
            ensure!(
                budget >= least,
                "a budget of {budget} is too small: {links} links need at least {least} spheres{beyond}"
            );
            common_budget = budget - taken;
            // A first allocation by area, which sets the counts up to which each curve is estimated.
            let area: f64 = parts.iter().filter(|part| part.is_allocated).map(|part| part.mesh.area()).sum();
            for part in parts.iter_mut().filter(|part| part.is_allocated) {
                part.budget = Budget::Spheres((common_budget as f64 * part.mesh.area() / area) as usize);
            }
        }
        Ok(Self { robot, options, parts, common_budget, balls })
    }

    /// Each link's spheres, at `effort` or better, with the budget allocated to suit the obstacles.
    pub fn pack(&mut self, steering: &Steering<'_>, effort: u8) -> Result<Vec<Vec<Sphere>>> {
        for part in self.parts.iter_mut().filter(|part| matches!(part.budget, Budget::Spheres(_))) {
            let obstacles = steering.obstacles(part.link, part.margin);
            if obstacles != part.obstacles {
                (part.obstacles, part.curve, part.packed) = (obstacles, None, None);
            }
        }
        self.allocate_budget()?;
        let is_stale = |part: &LinkJob<'_>| part.packed.as_ref().is_none_or(|(done, _)| *done < effort);
        let packed = self.map_distinct(
            is_stale,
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

    /// Multiplies the protrusion that `link` may have beyond its margin by `factor`. Says whether it has a limit.
    pub fn tighten(&mut self, link: usize, factor: f64) -> bool {
        let Some(part) = self.parts.iter_mut().find(|part| part.link == link) else { return false };
        let Budget::MaxProtrusion(limit) = &mut part.budget else { return false };
        let margin = part.margin.max(0.0);
        (*limit, part.packed) = (margin + (*limit - margin) * factor, None);
        true
    }

    /// Alternates between estimating the waste curves and allocating by them. A curve that stops short of two
    /// thirds of its part's count is estimated again to twice that count, so it grows until the loop ends.
    fn allocate_budget(&mut self) -> Result<()> {
        let allocated: Vec<usize> =
            (0..self.parts.len()).filter(|&part| self.parts[part].is_allocated).collect();
        let longest = (self.common_budget + 1 - allocated.len()).min(LONGEST_CURVE);
        let is_stale = |part: &LinkJob<'_>| {
            let is_short =
                |curve: &WasteCurve| curve.max_count() < (part.budget.count() * 2 / 3).min(longest);
            part.is_allocated && part.curve.as_ref().is_none_or(is_short)
        };
        let (options, links) = (self.options, self.robot.links.len());
        let trace = |part: &LinkJob<'_>| {
            options.progress.report("sharing the budget", part.link, links)?;
            let most = (2 * part.budget.count()).max(5).min(longest);
            let volumes = cost_curve(part.mesh, &part.obstacles, most, options.seed);
            Ok(WasteCurve::new(volumes, part.mesh.volume().map_or(0.0, |volume| volume.value)))
        };
        loop {
            let curves = self.map_distinct(is_stale, |_, _| true, trace)?;
            if curves.is_empty() {
                return Ok(());
            }
            curves.into_iter().for_each(|(part, curve)| self.parts[part].curve = Some(curve));
            let curves: Vec<&WasteCurve> = self.parts.iter().filter_map(|part| part.curve.as_ref()).collect();
            for (&part, count) in allocated.iter().zip(allocate(&curves, self.common_budget)) {
                let part = &mut self.parts[part];
                if std::mem::replace(&mut part.budget, Budget::Spheres(count)) != part.budget {
                    part.packed = None;
                }
            }
        }
    }

    /// Does `work` for each part that is stale: once for those with one mesh and equal obstacles that `agree`.
    fn map_distinct<T: Clone + Send>(
        &self,
        is_stale: impl Fn(&LinkJob<'_>) -> bool,
        agree: impl Fn(&LinkJob<'_>, &LinkJob<'_>) -> bool,
        work: impl Fn(&LinkJob<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<(usize, T)>> {
        let (mut jobs, mut job_of_part) = (Vec::<&LinkJob<'_>>::new(), Vec::new());
        for (index, part) in self.parts.iter().enumerate().filter(|(_, part)| is_stale(part)) {
            let is_same = |job: &&LinkJob<'_>| {
                Arc::ptr_eq(job.mesh, part.mesh) && job.obstacles == part.obstacles && agree(job, part)
            };
            let same = jobs.iter().position(is_same);
            job_of_part.push((index, same.unwrap_or(jobs.len())));
            jobs.extend(same.is_none().then_some(part));
        }
        let results: Vec<Result<T>> = jobs.into_par_iter().with_max_len(1).map(&work).collect();
        let results: Vec<T> = results.into_iter().collect::<Result<_>>()?;
        Ok(job_of_part.into_iter().map(|(index, job)| (index, results[job].clone())).collect())
    }
}
