//! spheretree's `.sph`: a line for each slot of a full tree, breadth first.
//!
//! spheretree puts the origin at the centre of the AABB of all the mesh's vertices. Version 0.1.0 of this
//! crate takes the AABB of the faces, which differs if a vertex is unused. The fifth column tells them
//! apart: a file centred on the faces has a bare `1` there, and the others have `1.0` or `1.000000`.

use std::io::{self, Write};

use super::finite_sphere;
use crate::formats::fault::{Parsed, refuse, require};
use crate::formats::input::Input;
use crate::formats::limits::MAX_SPH_SLOTS;
use crate::{Aabb, Level, Sphere, SphereTree, Vector};

/// The AABBs on which a file may be centred.
pub(super) struct MeshBounds {
    pub faces: Aabb,
    /// Of all vertices, if the caller has given it.
    pub vertices: Option<Aabb>,
}

impl MeshBounds {
    /// The origin of a file, given its last level as it is stored.
    fn origin(&self, leaves: &[Sphere], is_marked_for_faces: bool) -> Vector {
        let [of_faces, of_vertices] =
            [self.faces, self.vertices.unwrap_or(self.faces)].map(|b| b.center().coords);
        // Another program may write a bare `1` too. Its file is known by spheres whose AABB holds the
        // faces with spheretree's origin only.
        let stored = bounds_of(leaves);
        let holds_faces =
            |origin: Vector| stored.min + origin <= self.faces.min && stored.max + origin >= self.faces.max;
        if is_marked_for_faces && (holds_faces(of_faces) || !holds_faces(of_vertices)) {
            of_faces
        } else {
            of_vertices
        }
    }
}

/// The number of slots in a full tree, or nothing if it is more than `limit`.
fn slot_count(levels: usize, branching: usize, limit: usize) -> Option<usize> {
    let (mut total, mut width) = (0_usize, 1_usize);
    for _ in 0..levels {
        total = total.checked_add(width).filter(|&total| total <= limit)?;
        width = width.saturating_mul(branching.max(1));
    }
    Some(total)
}

pub(super) fn read(mut input: Input, bounds: &MeshBounds) -> Parsed<SphereTree> {
    let (mut levels, is_marked_for_faces) =
        read_levels(&mut input).map_err(|fault| fault.at(input.place()))?;
    let origin = bounds.origin(levels.last().map_or(&[], |level| &level.spheres), is_marked_for_faces);
    levels.iter_mut().flat_map(|level| &mut level.spheres).for_each(|sphere| sphere.center += origin);
    Ok(SphereTree::new(levels)?)
}

/// The levels as they are stored, and whether every used slot ends in a bare `1`.
fn read_levels(input: &mut Input) -> Parsed<(Vec<Level>, bool)> {
    let Some(mut header) = input.record()? else { refuse!("there are no spheres") };
    let (depth, branching) = (header.count()?, header.count()?.max(1));
    let Some(total) = slot_count(depth, branching, input.size()) else {
        refuse!("{depth} levels with a branching of {branching} do not fit in {} bytes", input.size())
    };
    let mut levels: Vec<Level> = Vec::new();
    // For each slot of the level above, the index of its sphere if it has one.
    let mut above = vec![None];
    let (mut done, mut is_marked_for_faces) = (0, true);
    for _ in 0..depth {
        let (mut level, mut slots) = (Level { spheres: Vec::new(), parents: Vec::new() }, Vec::new());
        for parent in above {
            let (first_slot, first_child) = (slots.len(), level.spheres.len());
            for _ in 0..if levels.is_empty() { 1 } else { branching } {
                let mut line = input.declared_record(done, total, "slots")?;
                done += 1;
                let (center, radius) = (line.point()?, line.number()?);
                if radius <= 0.0 {
                    slots.push(None);
                    continue;
                }
                is_marked_for_faces &= line.word() == Some(b"1") && line.is_done();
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
    Ok((levels, is_marked_for_faces))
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

    pub fn write(&self, out: &mut dyn Write, bounds: &MeshBounds) -> io::Result<()> {
        let (origin, importance) = match bounds.vertices {
            Some(vertices) => (vertices.center().coords, "1.0"),
            None => (bounds.faces.center().coords, "1"),
        };
        writeln!(out, "{} {}", self.levels.len(), self.branching)?;
        for (depth, level) in self.levels.iter().enumerate() {
            let mut used = level.iter().peekable();
            for slot in 0..self.branching.pow(depth as u32) {
                match used.next_if(|(at, _)| *at == slot) {
                    Some((_, sphere)) => {
                        let [x, y, z, radius] = shifted(sphere, origin).into();
                        writeln!(out, "{x:?} {y:?} {z:?} {radius:?} {importance}")?;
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

fn bounds_of(spheres: &[Sphere]) -> Aabb {
    spheres.iter().fold(Aabb::EMPTY, |bounds, sphere| bounds.merged(&sphere.bounds()))
}

/// A sphere that contains `spheres`, centred on their AABB.
pub(super) fn root_around(spheres: &[Sphere]) -> Sphere {
    let center = bounds_of(spheres).center();
    let radius = spheres.iter().map(|s| (s.center - center).norm() + s.radius).fold(0.0, f64::max);
    // Each term has a relative error of under 3 epsilons, which the factor exceeds.
    Sphere::new(center, radius * (1.0 + 8.0 * f64::EPSILON))
}

/// The sphere about `origin`. It holds the original whether a reader adds `origin` back exactly
/// or in `f64`, and its radius is positive, since zero marks an unused slot.
fn shifted(sphere: &Sphere, origin: Vector) -> Sphere {
    let center = sphere.center - origin;
    let error = |k: usize| sum_error(sphere.center[k], -origin[k]) + sum_error(center[k], origin[k]);
    let moved = error(0) + error(1) + error(2);
    // The 1-norm of the errors bounds how far the centre moves. It is doubled to cover its own rounding.
    let radius = if moved > 0.0 { (sphere.radius + 2.0 * moved).next_up() } else { sphere.radius };
    Sphere::new(center, radius.max(f64::MIN_POSITIVE))
}

/// How far `a + b` is rounded, exactly (Knuth's two-sum).
fn sum_error(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    ((a - (sum - b_part)) + (b - b_part)).abs()
}
