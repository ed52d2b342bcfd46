//! spheretree's `.sph`: a line for each slot of a full tree, breadth first.

use std::io::{self, Write};

use super::finite_sphere;
use crate::formats::fault::{Parsed, refuse, require};
use crate::formats::input::Input;
use crate::formats::limits::MAX_SPH_SLOTS;
use crate::{Aabb, Level, Sphere, SphereTree, Vector};

/// The number of slots in a full tree, or nothing if it is more than `limit`.
fn slot_count(levels: usize, branching: usize, limit: usize) -> Option<usize> {
    let (mut total, mut width) = (0_usize, 1_usize);
    for _ in 0..levels {
        total = total.checked_add(width).filter(|&total| total <= limit)?;
        width = width.saturating_mul(branching.max(1));
    }
    Some(total)
}

pub(super) fn read(mut input: Input, origin: Vector) -> Parsed<SphereTree> {
    let levels = read_levels(&mut input, origin).map_err(|fault| fault.at(input.place()))?;
    Ok(SphereTree::new(levels)?)
}

fn read_levels(input: &mut Input, origin: Vector) -> Parsed<Vec<Level>> {
    let Some(mut header) = input.record()? else { refuse!("there are no spheres") };
    let (depth, branching) = (header.count()?, header.count()?.max(1));
    let Some(total) = slot_count(depth, branching, input.size()) else {
        refuse!("{depth} levels with a branching of {branching} do not fit in {} bytes", input.size())
    };
    let mut levels: Vec<Level> = Vec::new();
    // For each slot of the level above, the index of its sphere if it has one.
    let mut above = vec![None];
    let mut done = 0;
    for _ in 0..depth {
        let (mut level, mut slots) = (Level { spheres: Vec::new(), parents: Vec::new() }, Vec::new());
        for parent in above {
            let (first_slot, first_child) = (slots.len(), level.spheres.len());
            for _ in 0..if levels.is_empty() { 1 } else { branching } {
                let mut line = input.declared_record(done, total, "slots")?;
                done += 1;
                let (center, radius) = (line.point()? + origin, line.number()?);
                if radius <= 0.0 {
                    slots.push(None);
                    continue;
                }
                require!(parent.is_some() || levels.is_empty(), "this sphere's parent slot is unused");
                slots.push(Some(level.spheres.len() as u32));
                level.spheres.push(finite_sphere([center.x, center.y, center.z, radius])?);
            }
            let (Some(parent), Some(upper)) = (parent, levels.last()) else { continue };
            // A leaf that ends early repeats, so that every level stands for the whole object.
            if level.spheres.len() == first_child {
                slots[first_slot] = Some(first_child as u32);
                level.spheres.push(upper.spheres[parent as usize]);
            }
            level.parents.resize(level.spheres.len(), parent);
        }
        levels.push(level);
        above = slots;
    }
    let more_slots = input.record()?.is_some_and(|mut line| (0..4).all(|_| line.number().is_ok()));
    require!(!more_slots, "there are more than the {total} slots that the first line declares");
    Ok(levels)
}

/// A tree laid out in slots.
pub(super) struct FullTree {
    branching: usize,
    /// The used slots of each level, in order.
    levels: Vec<Vec<(usize, Sphere)>>,
}

impl FullTree {
    /// Levels that are not linked make no tree, so of those only the last is kept.
    pub fn new(tree: &SphereTree) -> Parsed<Self> {
        let all = tree.levels();
        let kept = if tree.is_linked() { all } else { &all[all.len() - 1..] };
        let (top, below) = (&kept[0].spheres, &kept[1..]);
        let root = [root_around(top)];
        let zeros = vec![0; top.len()];
        let needs_root = top.len() > 1 || below.is_empty();
        let mut linked: Vec<(&[Sphere], &[u32])> = Vec::new();
        linked.extend(needs_root.then_some((&root[..], &zeros[..1])));
        linked.push((top, &zeros));
        linked.extend(below.iter().map(|level| (&level.spheres[..], &level.parents[..])));

        let ranks: Vec<Vec<usize>> =
            linked.iter().map(|(_, parents)| ranks_among_siblings(parents)).collect();
        let branching = ranks.iter().flatten().max().map_or(1, |rank| rank + 1);
        require!(
            slot_count(linked.len(), branching, MAX_SPH_SLOTS).is_some(),
            ".sph lists every slot of a full tree, and {} levels with a branching of {branching} have more \
             than the limit of {MAX_SPH_SLOTS}: use fewer levels, or write .json",
            linked.len()
        );
        let (mut levels, mut slots) = (Vec::new(), vec![0]);
        for ((spheres, parents), ranks) in linked.into_iter().zip(ranks) {
            slots =
                parents.iter().zip(ranks).map(|(&p, rank)| slots[p as usize] * branching + rank).collect();
            let mut level: Vec<_> = slots.iter().copied().zip(spheres.iter().copied()).collect();
            level.sort_unstable_by_key(|&(slot, _)| slot);
            levels.push(level);
        }
        Ok(Self { branching, levels })
    }

    pub fn write(&self, out: &mut dyn Write, origin: Vector) -> io::Result<()> {
        writeln!(out, "{} {}", self.levels.len(), self.branching)?;
        for (depth, level) in self.levels.iter().enumerate() {
            let mut used = level.iter().peekable();
            for slot in 0..self.branching.pow(depth as u32) {
                match used.next_if(|(at, _)| *at == slot) {
                    Some((_, sphere)) => {
                        let [x, y, z, radius] = shifted(sphere, origin).into();
                        writeln!(out, "{x:?} {y:?} {z:?} {radius:?} 1")?;
                    }
                    None => writeln!(out, "0 0 0 -1 0")?,
                }
            }
        }
        Ok(())
    }
}

fn ranks_among_siblings(parents: &[u32]) -> Vec<usize> {
    let mut seen = vec![0; parents.iter().max().map_or(0, |&parent| parent as usize + 1)];
    let rank = |&parent: &u32| {
        seen[parent as usize] += 1;
        seen[parent as usize] - 1
    };
    parents.iter().map(rank).collect()
}

fn root_around(spheres: &[Sphere]) -> Sphere {
    let center = spheres.iter().fold(Aabb::EMPTY, |bounds, sphere| bounds.merged(&sphere.bounds())).center();
    let reach = spheres.iter().map(|s| (s.center - center).norm() + s.radius).fold(0.0, f64::max);
    // The factor outweighs the few roundings in each reach.
    Sphere::new(center, reach * (1.0 + 8.0 * f64::EPSILON))
}

/// The sphere about `origin`. It holds the original whether a reader adds `origin` back exactly
/// or in `f64`, and its radius is positive, since zero marks an unused slot.
fn shifted(sphere: &Sphere, origin: Vector) -> Sphere {
    let center = sphere.center - origin;
    let error = |k: usize| sum_error(sphere.center[k], -origin[k]) + sum_error(center[k], origin[k]);
    let moved = error(0) + error(1) + error(2);
    // Doubling outweighs the rounding of that sum.
    let radius = if moved > 0.0 { (sphere.radius + 2.0 * moved).next_up() } else { sphere.radius };
    Sphere::new(center, radius.max(f64::MIN_POSITIVE))
}

/// How far `a + b` is rounded, exactly (Knuth's two-sum).
fn sum_error(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    ((a - (sum - b_part)) + (b - b_part)).abs()
}
