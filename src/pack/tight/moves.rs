//! The discrete moves, which lead out of a local minimum: the spheres that are cheapest to remove are
//! removed, and the most wasteful are split.

use std::collections::BinaryHeap;

use hashbrown::HashSet;
use rand::RngExt;

use super::cut::best_direction;
use super::moments::Moments;
use super::patches::SpherePatch;
use super::step::{PatchShape, moved};
use crate::geometry::polygon;
use crate::pack::fit::{LevelSpheres, NormalizedMesh};
use crate::pack::pieces::PolygonList;
use crate::random::Generator;
use crate::{Point, Sphere, Vector};

/// Each estimate is multiplied by a random factor whose logarithm has this range, so that rounds differ.
const NOISE: f64 = 0.6;

/// A sphere is redundant if its removal cost is below this fraction of its family's mean waste.
const REDUNDANT: f64 = 0.01;

/// How far a split tilts each copy's surface, and how far it shrinks it, in depths of the patch. The descent grows
/// a sphere in one step but shrinks it in many, so the copies start too small.
const SPLIT_SHIFT: f64 = 0.4;
const SPLIT_SHRINK: f64 = 0.25;

/// The weight of the active constraints, against the patch, in choosing the plane of a split.
const CONSTRAINT_WEIGHT: f64 = 0.8;

/// What [`apply_move`] is to do to each family.
#[derive(Clone, Copy)]
pub(super) struct Move {
    /// The number of spheres to end with.
    pub size: usize,
    /// The fraction of the spheres to relocate, besides the redundant ones.
    moved: f64,
    /// A sphere is relocated only if its removal cost is below this fraction of the family's mean waste.
    max_cost: f64,
}

impl Move {
    /// Grows to `size`, and relocates a few cheap spheres on the way.
    pub fn growing(size: usize) -> Self {
        Self { size, moved: 0.1, max_cost: 0.6 }
    }

    /// Relocates the cheapest fraction `moved` of the spheres, whatever their cost.
    pub fn relocating(size: usize, moved: f64) -> Self {
        Self { size, moved, max_cost: f64::MAX }
    }
}

/// Applies the move. Returns the new spheres, and an estimate of each one's patch.
pub(super) fn apply_move(
    normalized: &NormalizedMesh<'_>,
    level: &LevelSpheres,
    patches: &[SpherePatch],
    change: Move,
    rng: &mut Generator,
) -> (LevelSpheres, Vec<PatchShape>) {
    let (mut families, mut spheres) = (Vec::new(), Vec::new());
    for (members, family) in level.members().into_iter().zip(0..) {
        for (index, count) in split_counts(&members, patches, change, rng) {
            let (sphere, patch) = (level.spheres[index], &patches[index]);
            split(normalized, sphere, patch, count, rng, &mut spheres);
            families.resize(spheres.len(), family);
        }
    }
    let (spheres, shapes) = spheres.into_iter().unzip();
    (LevelSpheres { spheres, families, slack: 0.0 }, shapes)
}

/// Decides which spheres of one family stay, and into how many each is split.
fn split_counts(
    members: &[u32],
    patches: &[SpherePatch],
    change: Move,
    rng: &mut Generator,
) -> Vec<(usize, usize)> {
    let mean_waste = members.iter().map(|&k| patches[k as usize].waste).sum::<f64>() / members.len() as f64;
    let moved = (change.moved * members.len() as f64 + rng.random::<f64>()) as usize;
    let mut noisy = |value: f64| value * libm::exp(NOISE * (rng.random::<f64>() - 0.5));
    let mut ranked: Vec<(f64, usize)> =
        members.iter().map(|&k| (noisy(patches[k as usize].removal_cost), k as usize)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let below = |limit: f64| ranked.partition_point(|&(cost, _)| cost <= limit);
    let quota = below(change.max_cost * mean_waste).min(below(REDUNDANT * mean_waste) + moved);
    let quota = quota.max(members.len().saturating_sub(change.size).min(members.len().div_ceil(3)));
    // Of two nearly equal spheres each is cheap to remove, but only if the other stays. So a sphere and its
    // successor are never both removed.
    let (mut removed, mut successors) = (HashSet::new(), HashSet::new());
    for &(_, index) in &ranked[..quota.min(ranked.len().saturating_sub(1))] {
        if !successors.contains(&index)
            && patches[index].successor.is_none_or(|successor| !removed.contains(&successor))
        {
            removed.insert(index);
            successors.extend(patches[index].successor);
        }
    }
    let staying = ranked.iter().filter(|(_, index)| !removed.contains(index));
    let mut counts: Vec<(usize, usize)> = staying.map(|&(_, index)| (index, 1)).collect();
    // A sphere of waste w that is split into n wastes about w / n, so one more gains w / (n (n + 1)). Spheres
    // are handed out greedily by that gain. Positive floats order as their bits do.
    let wastes: Vec<f64> = counts.iter().map(|&(index, _)| noisy(patches[index].waste)).collect();
    let gain = |slot: usize, count: usize| ((wastes[slot] / (count * (count + 1)) as f64).to_bits(), slot);
    let mut gains: BinaryHeap<_> =
        (0..counts.len()).filter(|&slot| wastes[slot] > 0.0).map(|slot| gain(slot, 1)).collect();
    for _ in counts.len()..change.size {
        let Some((_, slot)) = gains.pop() else { break };
        counts[slot].1 += 1;
        gains.push(gain(slot, counts[slot].1));
    }
    counts.sort_unstable();
    counts
}

/// Appends `count` spheres that take over `patch` from `sphere`.
fn split(
    normalized: &NormalizedMesh<'_>,
    sphere: Sphere,
    patch: &SpherePatch,
    count: usize,
    rng: &mut Generator,
    out: &mut Vec<(Sphere, PatchShape)>,
) {
    let PatchShape { depth, normals, .. } = patch.shape;
    if count == 1 {
        return out.push((sphere, patch.shape));
    }
    // A sphere that is centred outside spans a gap, which no small perturbation would leave.
    if count > 2 || patch.band.is_none() && normalized.protrusion_bound(&sphere) > sphere.radius {
        let start = out.len();
        divide(normalized, &sphere, &patch.pieces, patch.band, count, rng, out);
        return out[start..].iter_mut().for_each(|(_, shape)| shape.depth = depth / (count as f64).sqrt());
    }
    let active = patch.active.iter().map(|active| Moments::of_point(active.corner, active.multiplier));
    let active = active.fold(Moments::default(), Moments::merged);
    let weight = if patch.active.len() > 1 { CONSTRAINT_WEIGHT } else { 0.0 };
    let both = Moments { weight: 1.0 - weight, ..patch.moments }.merged(Moments { weight, ..active });
    let axis = patch
        .band
        .unwrap_or_else(|| best_direction(&sphere, &patch.pieces, &patch.moments, both.axis(direction(rng))));
    // Two copies move apart along that axis, so far that their surfaces move by a fraction of the depth. Their
    // radical plane passes through the mean, and on it they meet near the old sphere's circle, so no cell is emptied.
    let (spread, variance) = (normals * axis, axis.dot(&(normals * axis)) + 1e-9);
    let length = SPLIT_SHIFT * depth / (variance + depth / sphere.radius).sqrt();
    let shift = axis * length.min(sphere.radius / 4.0).max(1e-6 * sphere.radius);
    // Half of an interval has a quarter of its variance.
    let shape = PatchShape {
        depth: 0.85 * depth,
        normals: normals - spread * spread.transpose() * (0.75 / variance),
        ..patch.shape
    };
    for shift in [shift, -shift] {
        let power_rise =
            2.0 * (shift.dot(&(both.mean - sphere.center)) + sphere.radius * SPLIT_SHRINK * depth);
        out.push((moved(&sphere, &shift, -power_rise), shape));
    }
}

/// Cuts `pieces` into `count` parts of about equal area, and fits a sphere to each. Splitting
/// by perturbation stalls where two or three spheres gain nothing, as on a disk.
fn divide(
    normalized: &NormalizedMesh<'_>,
    old: &Sphere,
    pieces: &PolygonList,
    band: Option<Vector>,
    count: usize,
    rng: &mut Generator,
    out: &mut Vec<(Sphere, PatchShape)>,
) {
    let whole = moments(pieces);
    if count == 1 || pieces.corners.is_empty() {
        let shape = |sphere: &Sphere| PatchShape::new(sphere, &whole, 0.0);
        return out.extend(fit(normalized, old, pieces).map(|sphere| (sphere, shape(&sphere))));
    }
    let axis = band.unwrap_or_else(|| best_direction(old, pieces, &whole, whole.axis(direction(rng))));
    // A uniform density of variance v has the half width √(3 v). An odd count moves the cut off the mean.
    let half_width = (3.0 * axis.dot(&(whole.covariance * axis))).max(0.0).sqrt();
    let even = whole.mean.coords.dot(&axis) - half_width * (count % 2) as f64 / count as f64;
    let gap = gap_near(pieces, &axis, even);
    let parts = [1.0, -1.0].map(|side| {
        let (mut part, cut) = (PolygonList::default(), gap.unwrap_or(even));
        pieces.iter().for_each(|piece| {
            part.add(|kept| polygon::clip(piece, |p| side * (p.coords.dot(&axis) - cut), kept))
        });
        part
    });
    let by_area =
        || ((count as f64 * moments(&parts[0]).weight / whole.weight).round() as usize).clamp(1, count - 1);
    let first = gap.map_or(count / 2, |_| by_area());
    divide(normalized, old, &parts[0], band, first, rng, out);
    divide(normalized, old, &parts[1], band, count - first, rng, out);
}

/// A coordinate along `axis` that no piece crosses, in a gap that is wide and near `target`. A cut there
/// leaves no sphere with a small piece of a distant part.
fn gap_near(pieces: &PolygonList, axis: &Vector, target: f64) -> Option<f64> {
    let span = |piece: &[Point]| {
        let heights = piece.iter().map(|corner| corner.coords.dot(axis));
        heights.fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)))
    };
    let mut spans: Vec<(f64, f64)> = pieces.iter().map(span).collect();
    spans.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (start, mut reached) = *spans.first()?;
    let mut best: Option<(f64, f64)> = None;
    for (low, high) in spans {
        let (width, middle) = (low - reached, low.midpoint(reached));
        let merit = 4.0 * width - (middle - target).abs();
        if width > 1e-9 && best.is_none_or(|best| merit > best.0) {
            best = Some((merit, middle));
        }
        reached = reached.max(high);
    }
    best.filter(|best| best.0 > (start - reached) / 4.0).map(|best| best.1)
}

/// A sphere around `pieces`, with its centre between that of their smallest sphere and the `old` one. Of a
/// few such, it has the least volume outside the solid, estimated as a cap of height h: π h² (r - h / 3).
fn fit(normalized: &NormalizedMesh<'_>, old: &Sphere, pieces: &PolygonList) -> Option<Sphere> {
    let middle = Sphere::enclosing(&pieces.corners)?.center;
    let candidates = [0.0, 0.2, 0.4, 0.6, 0.8, 0.9].map(|fraction| {
        let center = middle + (old.center - middle) * fraction;
        let radius =
            pieces.corners.iter().map(|corner| (corner - center).norm_squared()).fold(1e-18, f64::max).sqrt();
        let height = normalized.protrusion_bound(&Sphere::new(center, radius)).clamp(0.0, 2.0 * radius);
        (height * height * (radius - height / 3.0), Sphere::new(center, radius))
    });
    candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sphere)| sphere)
}

fn moments(pieces: &PolygonList) -> Moments {
    let parts = pieces.iter().flat_map(polygon::fan).map(|corners| Moments::of_triangle(&corners));
    parts.fold(Moments::default(), Moments::merged)
}

fn direction(rng: &mut Generator) -> Vector {
    Vector::from(rng.random::<[f64; 3]>()) - Vector::repeat(0.5)
}
