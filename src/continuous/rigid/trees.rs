//! Conservative advancement down two trees of spheres, and the early bound that it gives for two covered meshes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::Serialize;

use super::instant::SeparatingAxis;
use super::span::{Span, margins, spans};
use crate::continuous::advancement::{GAP_ERROR, Margins, SweepOptions};
use crate::continuous::entry::first_entry;
use crate::motion::Motion;
use crate::proximity::CoveredMesh;
use crate::spheres::SphereNode;
use crate::{Pose, Result, Sphere};

/// A parent is opened within this fraction of its radius of a contact, which saves the last steps of each approach.
pub(super) const OPENING_GAP: f64 = 0.125;

/// When two leaves of two sphere trees first meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeHit {
    /// The meshes keep the clearance before this time. They may also do so after it.
    pub time: f64,
    /// A sphere of A and one of B, in the world at that time. If one body is inside the other,
    /// the spheres around the two.
    pub spheres: [Sphere; 2],
    /// The tolerance that was used: the one given, or the default, which rounding raises far from the origin.
    pub tolerance: f64,
}

/// A time before which two meshes cannot meet, or `None` if they surely stay apart. It tests no
/// two triangles, so its cost follows the trees and not the meshes.
///
/// It descends the trees' own chains, and asks the meshes about the inside, so the trees need only cover the
/// surfaces. [`SphereTree::sweep`](crate::SphereTree::sweep) needs no mesh.
pub fn sweep_trees(
    (a, motion_a): (&CoveredMesh<'_>, &Motion),
    (b, motion_b): (&CoveredMesh<'_>, &Motion),
    options: &SweepOptions,
) -> Result<Option<TreeHit>> {
    let (motions, meshes) = ([motion_a, motion_b], [a.mesh(), b.mesh()]);
    let margins = margins(motions, meshes.map(|mesh| mesh.bounds()), options)?;
    // Spheres may reach far beyond their mesh, and round more coarsely than it does.
    let margins = margins.widened(GAP_ERROR * (a.magnitude + b.magnitude));
    let trees = [&a.nodes[..], &b.nodes[..]];
    let poses = |time: f64| motions.map(|motion| motion.pose_at(time));
    // The trees say nothing of the inside.
    let first = match meshes[0].at(poses(0.0)[0]).enclosed_vertex(&meshes[1].at(poses(0.0)[1])) {
        Some(_) => Some((0.0, [0, 0])),
        None => spans(motions, &margins).find_map(|span| {
            let leaves = first_leaves(&span, trees, &margins);
            let until = leaves.map_or(span.to, |(time, _)| time);
            first_entry(&span, meshes, span.from..until, &margins)
                .map(|entry| (entry.time, [0, 0]))
                .or(leaves)
        }),
    };
    let tolerance = margins.tolerance;
    Ok(first.map(|(time, nodes)| TreeHit { time, spheres: placed(trees, nodes, &poses(time)), tolerance }))
}

#[inline]
pub(super) fn placed(trees: [&[SphereNode]; 2], nodes: [u32; 2], poses: &[Pose; 2]) -> [Sphere; 2] {
    let place = |side: usize| {
        let sphere = &trees[side][nodes[side] as usize].sphere;
        Sphere::new(poses[side].place(&sphere.center), sphere.radius)
    };
    [place(0), place(1)]
}

/// Pairs of spheres are kept in a priority queue, by the time up to which they are proven apart. The earliest
/// is advanced by one step, or is replaced by the children of its larger sphere if it is in contact. So no
/// pair is advanced past the answer.
pub(super) fn first_leaves(
    span: &Span,
    trees: [&[SphereNode]; 2],
    margins: &Margins,
) -> Option<(f64, [u32; 2])> {
    // Times are not negative, so their bits sort as they do.
    let mut queue = BinaryHeap::from([Reverse((span.from.to_bits(), [0, 0]))]);
    let mut pending = Vec::new();
    while let Some(Reverse((time, nodes))) = queue.pop() {
        let time = f64::from_bits(time);
        let (left, focus) = (span.to - time, &trees[0][nodes[0] as usize].sphere.center);
        let horizon = span.first_horizon().min(left);
        let (poses, now) = span.at(time, horizon, focus);
        pending.push(nodes);
        while let Some(nodes) = pending.pop() {
            let spheres = placed(trees, nodes, &poses);
            let [first, second] = spheres.map(|sphere| [sphere.center]);
            let distance = (first[0] - second[0]).norm();
            let margins = margins.widened(spheres[0].radius + spheres[1].radius);
            let children = [0, 1].map(|side| trees[side][nodes[side] as usize].children.clone());
            let side = usize::from(
                children[0].is_empty() || !children[1].is_empty() && spheres[0].radius < spheres[1].radius,
            );
            let slack = if children[side].is_empty() { 0.0 } else { OPENING_GAP * spheres[side].radius };
            if distance > margins.contact() + slack {
                let axis = (first[0] - second[0]) / distance;
                let separating =
                    SeparatingAxis { corners: [&first, &second], axis, least_gap: margins.target() };
                let step = now.step(&separating, horizon);
                if step < left {
                    queue.push(Reverse(((time + step).max(time.next_up()).to_bits(), nodes)));
                }
            } else if children[side].is_empty() {
                return Some((time, nodes));
            } else {
                pending
                    .extend(children[side].clone().map(|child| [[child, nodes[1]], [nodes[0], child]][side]));
            }
        }
    }
    None
}
