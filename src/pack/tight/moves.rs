//! Moves that descent cannot make: spheres leave where they do little, and wasteful ones split.

use std::collections::BinaryHeap;

use hashbrown::HashSet;
use rand::RngExt;

use super::moments::Moments;
use super::survey::Patch;
use crate::geometry::polygon;
use crate::pack::fit::{Layout, Subject};
use crate::pack::pieces::Pieces;
use crate::random::Generator;
use crate::{Point, Sphere, Vector};

/// The range of the logarithm of the factor that blurs each estimate, so that rounds differ.
const NOISE: f64 = 0.4;

/// A sphere is idle if it is worth less than this share of its family's mean waste.
const IDLE: f64 = 0.01;

/// A sphere that sticks out by this many depths of its patch spans several places, or a whole face.
const BULGING: f64 = 3.5;

/// The share of a split's direction and place that the holding corners decide, against the patch.
const HOLD_SHARE: f64 = 0.8;

/// What [`rearranged`] is to do to each family.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// The number of spheres to end with.
    pub size: usize,
    /// The share of its spheres to move, beside the idle ones.
    moved: f64,
    /// A sphere moves only if it is worth less than this share of the family's mean waste.
    worth: f64,
}

impl Change {
    pub fn growing(size: usize) -> Self {
        Self { size, moved: 0.1, worth: 0.3 }
    }

    pub fn balancing(size: usize) -> Self {
        Self { size, moved: 0.125, worth: 0.6 }
    }

    pub fn shuffling(size: usize, moved: f64) -> Self {
        Self { size, moved, worth: f64::MAX }
    }
}

/// The new layout, and the depth of the surface in each of its spheres.
pub(super) fn rearranged(
    subject: &Subject<'_>,
    layout: &Layout,
    patches: &[Patch],
    change: Change,
    rng: &mut Generator,
) -> (Layout, Vec<f64>) {
    let (mut result, mut depths) = (Layout::default(), Vec::new());
    for (members, family) in layout.members().into_iter().zip(0..) {
        for (index, count) in allot(&members, patches, change, rng) {
            let (sphere, patch) = (layout.spheres[index], &patches[index]);
            split(subject, sphere, patch, count, rng, &mut result.spheres);
            result.families.resize(result.spheres.len(), family);
            depths.resize(result.spheres.len(), patch.depth / (count as f64).sqrt());
        }
    }
    (result, depths)
}

/// The spheres that stay, and how many each becomes.
fn allot(members: &[u32], patches: &[Patch], change: Change, rng: &mut Generator) -> Vec<(usize, usize)> {
    let mean_waste = members.iter().map(|&k| patches[k as usize].waste).sum::<f64>() / members.len() as f64;
    let moved = (change.moved * members.len() as f64 + rng.random::<f64>()) as usize;
    let mut noisy = |value: f64| value * libm::exp(NOISE * (rng.random::<f64>() - 0.5));
    let mut ranked: Vec<(f64, usize)> =
        members.iter().map(|&k| (noisy(patches[k as usize].worth), k as usize)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let below = |limit: f64| ranked.partition_point(|&(worth, _)| worth <= limit);
    let quota = below(change.worth * mean_waste).min(below(IDLE * mean_waste) + moved);
    // Twins are each worth little, but must not both leave.
    let (mut left, mut heirs) = (HashSet::new(), HashSet::new());
    for &(_, index) in &ranked[..quota.min(ranked.len().saturating_sub(1))] {
        if !heirs.contains(&index) && patches[index].heir.is_none_or(|heir| !left.contains(&heir)) {
            left.insert(index);
            heirs.extend(patches[index].heir);
        }
    }
    let staying = ranked.iter().filter(|(_, index)| !left.contains(index));
    let mut counts: Vec<(usize, usize)> = staying.map(|&(_, index)| (index, 1)).collect();
    // Waste falls about as 1 / count. Positive floats order as their bits do.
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
    subject: &Subject<'_>,
    sphere: Sphere,
    patch: &Patch,
    count: usize,
    rng: &mut Generator,
    out: &mut Vec<Sphere>,
) {
    if count == 1 {
        return out.push(sphere);
    }
    if count > 2 || subject.bulge(&sphere) > (BULGING * patch.depth).min(sphere.radius) {
        return refit(subject, &sphere, &patch.pieces, count, rng, out);
    }
    let holds = patch.holds.iter().map(|hold| Moments::of_point(hold.corner, hold.force));
    let holds = holds.fold(Moments::default(), Moments::merged);
    let share = if patch.holds.len() > 1 { HOLD_SHARE } else { 0.0 };
    let both =
        Moments { weight: 1.0 - share, ..moments(&patch.pieces) }.merged(Moments { weight: share, ..holds });
    // Two near twins hide no neighbour, and keep the circle where the old sphere meets the cut.
    let shift = both.axis(direction(rng)) * (0.4 * patch.depth).max(1e-6 * sphere.radius);
    out.extend(
        [shift, -shift]
            .map(|shift| super::step::moved(&sphere, &shift, -2.0 * shift.dot(&(both.mean - sphere.center)))),
    );
}

/// Cuts `pieces` into `count` parts of about equal area, and fits a sphere to each. Descent from twins
/// fails where two or three spheres gain nothing, as on a disk.
fn refit(
    subject: &Subject<'_>,
    old: &Sphere,
    pieces: &Pieces,
    count: usize,
    rng: &mut Generator,
    out: &mut Vec<Sphere>,
) {
    if count == 1 || pieces.corners.is_empty() {
        return out.extend(fit(subject, old, pieces));
    }
    let whole = moments(pieces);
    let axis = whole.axis(direction(rng));
    let half_width = (3.0 * axis.dot(&(whole.spread * axis))).max(0.0).sqrt();
    let even = whole.mean.coords.dot(&axis) - half_width * (count % 2) as f64 / count as f64;
    let gap = gap_near(pieces, &axis, even);
    let parts = [1.0, -1.0].map(|side| {
        let (mut part, cut) = (Pieces::default(), gap.unwrap_or(even));
        pieces.iter().for_each(|piece| {
            part.add(|kept| polygon::clip(piece, |p| side * (p.coords.dot(&axis) - cut), kept))
        });
        part
    });
    let by_area =
        || ((count as f64 * moments(&parts[0]).weight / whole.weight).round() as usize).clamp(1, count - 1);
    let first = gap.map_or(count / 2, |_| by_area());
    refit(subject, old, &parts[0], first, rng, out);
    refit(subject, old, &parts[1], count - first, rng, out);
}

/// A height along `axis` that no piece crosses, in a gap that is wide and near `aim`. A cut there leaves
/// no sphere with a scrap of a distant part.
fn gap_near(pieces: &Pieces, axis: &Vector, aim: f64) -> Option<f64> {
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
        let merit = 4.0 * width - (middle - aim).abs();
        if width > 1e-9 && best.is_none_or(|best| merit > best.0) {
            best = Some((merit, middle));
        }
        reached = reached.max(high);
    }
    best.filter(|best| best.0 > (start - reached) / 4.0).map(|best| best.1)
}

/// Of the spheres around `pieces` with centres between their middle and the `old` one, that which
/// would stick out least if the surface were flat.
fn fit(subject: &Subject<'_>, old: &Sphere, pieces: &Pieces) -> Option<Sphere> {
    let middle = Sphere::enclosing(&pieces.corners)?.center;
    let candidates = [0.0, 0.2, 0.4, 0.6, 0.8, 0.9].map(|share| {
        let center = middle + (old.center - middle) * share;
        let radius =
            pieces.corners.iter().map(|corner| (corner - center).norm_squared()).fold(1e-18, f64::max).sqrt();
        let height = subject.bulge(&Sphere::new(center, radius)).clamp(0.0, 2.0 * radius);
        (height * height * (radius - height / 3.0), Sphere::new(center, radius))
    });
    candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sphere)| sphere)
}

fn moments(pieces: &Pieces) -> Moments {
    let parts = pieces.iter().flat_map(polygon::fan).map(|corners| Moments::of_triangle(&corners));
    parts.fold(Moments::default(), Moments::merged)
}

fn direction(rng: &mut Generator) -> Vector {
    Vector::from(rng.random::<[f64; 3]>()) - Vector::repeat(0.5)
}
