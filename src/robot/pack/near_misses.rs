//! Prices the free poses in which a link's spheres come near something.
//!
//! The fraction of blocked poses is a step function of the spheres, which tells a search nothing. So each near miss
//! costs half its weight if the spheres meet, and up to another half as they come nearer and then overlap deeper.
//! Costs add over pairs: a pair that blocks everything then hides no gain elsewhere.

use crate::pack::KeepOut;
use crate::random::WeightedChoice;
use crate::robot::sphere_checker::{LinkSpheres, Neighbor, Passing, SphereChecker};
use crate::{Point, Sphere};

/// Spheres that are within this many times the softness make a near miss.
pub(super) const REACH: f64 = 4.0;

/// A descent aims for a gap of this many times the softness.
const PADDING: f64 = 0.3;

/// A rise in the blocked weight that is less than a sample can tell.
const TOLERATED: f64 = 5e-4;

/// The most balls that steer one descent.
const KEEP_OUTS: usize = 600;

/// A blocked weight, and the smooth cost that leads towards less of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Blocking {
    pub blocked: f64,
    pub cost: f64,
}

impl Blocking {
    /// By how much the cost falls from this to `then`; 0 if more is blocked then.
    pub fn gain(self, then: Self) -> f64 {
        if then.blocked <= self.blocked + TOLERATED { self.cost - then.cost } else { 0.0 }
    }
}

pub(super) struct NearMiss {
    pub passing: Passing,
    /// What it costs at most.
    pub weight: f64,
    /// The gap at which it starts to cost.
    pub softness: f64,
}

/// The near misses of some spheres, by which others like them are judged.
#[derive(Default)]
pub(super) struct NearMisses {
    all: Vec<NearMiss>,
    /// For each link, those that it takes part in.
    of_link: Vec<Vec<usize>>,
}

impl NearMisses {
    /// For a robot with this many `links`.
    pub fn new(all: Vec<NearMiss>, links: usize) -> Self {
        let mut of_link = vec![Vec::new(); links];
        for (index, miss) in all.iter().enumerate() {
            let (link, other) = miss.passing.links();
            other.into_iter().chain([link]).for_each(|link| of_link[link].push(index));
        }
        Self { all, of_link }
    }

    /// What the near misses of `links` cost, with the spheres that `of_link` gives.
    pub fn blocking<'a>(
        &self,
        links: &[usize],
        of_link: impl Fn(usize) -> &'a LinkSpheres + Copy,
    ) -> Blocking {
        let mut indices = Vec::from_iter(links.iter().flat_map(|&link| &self.of_link[link]));
        if links.len() > 1 {
            indices.sort_unstable();
            indices.dedup();
        }
        let mut sum = Blocking::default();
        for NearMiss { passing, weight, softness } in indices.into_iter().map(|&index| &self.all[index]) {
            if let Some(gap) = passing.gap_below(of_link, *softness) {
                let (blocked, nearness) = (if gap <= 0.0 { *weight } else { 0.0 }, 1.0 - gap / softness);
                sum.blocked += blocked;
                sum.cost += 0.5 * blocked + 0.5 * weight * (nearness / (nearness + 2.0)).powi(2);
            }
        }
        sum
    }

    /// Balls that stand for the neighbours of `links`, in the frame of each. A ball's area is what a unit of depth
    /// in it costs. Of very many, a sample by area stands for all.
    pub fn keep_outs(&self, links: &[usize], checker: &SphereChecker<'_>) -> Vec<KeepOut> {
        let mut all = Vec::new();
        for &link in links {
            for &index in &self.of_link[link] {
                self.all[index].add_keep_outs(link, checker, &mut all);
            }
        }
        if all.len() <= KEEP_OUTS {
            return all;
        }
        let choice = WeightedChoice::new(all.iter().map(|keep_out| keep_out.area));
        let picks = Vec::from_iter((0..KEEP_OUTS).map(|k| choice.pick((k as f64 + 0.5) / KEEP_OUTS as f64)));
        let merged = |same: &[usize]| KeepOut {
            area: choice.total() * same.len() as f64 / KEEP_OUTS as f64,
            ..all[same[0]]
        };
        picks.chunk_by(|a, b| a == b).map(merged).collect()
    }
}

impl NearMiss {
    /// The other link's spheres that are near those of `link`, or balls inside the obstacle that touch its surface.
    fn add_keep_outs(&self, link: usize, checker: &SphereChecker<'_>, out: &mut Vec<KeepOut>) {
        let (Passing { pose, neighbor, .. }, reach, own) =
            (&self.passing, REACH * self.softness, checker.link(link));
        let mut add = |center: Point, radius: f64, gap: f64| {
            let area = 0.5 * self.weight / (self.softness + gap.abs());
            out.push(KeepOut { ball: Sphere::new(center, radius + PADDING * self.softness), area });
        };
        match neighbor {
            &Neighbor::Link(other) => {
                let is_first = link == self.passing.link;
                for Sphere { center, radius } in
                    &checker.link(if is_first { other } else { self.passing.link }).spheres
                {
                    let center = if is_first { pose.unplace(center) } else { pose.place(center) };
                    own.gap_below(&Sphere::new(center, *radius), reach)
                        .inspect(|&gap| add(center, *radius, gap));
                }
            }
            Neighbor::Obstacle(obstacle) => {
                for Sphere { center, radius } in &own.spheres {
                    let center = pose.place(center);
                    if let Some((distance, away)) = obstacle.distance_below(&center, radius + reach) {
                        add(pose.unplace(&(center - away * (distance + radius))), *radius, distance - radius);
                    }
                }
            }
        }
    }
}
