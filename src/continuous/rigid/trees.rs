//! An early bound on the first contact, from sphere trees alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::Serialize;

use super::course::{Course, Margins, SweepOptions};
use super::holes::first_entry;
use super::span::{Parting, Span, between_points};
use crate::geometry::tolerance::SWEEP_DRIFT;
use crate::motion::Motion;
use crate::proximity::{CoveredMesh, enclosed_vertex};
use crate::{Pose, Result, Sphere};

/// When two leaves of two sphere trees first meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeHit {
    /// The meshes keep the clearance before this time. They may also do so after it.
    pub time: f64,
    /// A sphere of A and one of B, in the world at that time. If one body is inside the other,
    /// the spheres around the two.
    pub spheres: [Sphere; 2],
}

/// A time before which two meshes cannot meet, or `None` if they surely stay apart. It tests no
/// two triangles, so its cost follows the trees and not the meshes.
pub fn sweep_trees(
    (a, motion_a): (&CoveredMesh<'_>, &Motion),
    (b, motion_b): (&CoveredMesh<'_>, &Motion),
    options: &SweepOptions,
) -> Result<Option<TreeHit>> {
    let course = Course::new([motion_a, motion_b], [a, b].map(|tree| tree.mesh().bounds()), options)?;
    // Spheres may reach far beyond their mesh, and round more coarsely than it does.
    let margins = course.margins.widened(SWEEP_DRIFT * (a.magnitude + b.magnitude));
    let start = course.poses(0.0);
    // The trees say nothing of the inside.
    let first = match enclosed_vertex(&a.mesh().at(start[0]), &b.mesh().at(start[1])) {
        Some(_) => Some((0.0, [0, 0])),
        None => course.spans().find_map(|span| {
            let leaves = first_leaves(&span, [a, b], &margins);
            let until = leaves.map_or(span.to, |(time, _)| time);
            let entry = first_entry(&span, [a.mesh(), b.mesh()], &course.bare, until);
            entry.map(|entry| (entry.time, [0, 0])).or(leaves)
        }),
    };
    Ok(first.map(|(time, nodes)| TreeHit { time, spheres: placed([a, b], nodes, &course.poses(time)) }))
}

#[inline]
fn placed(trees: [&CoveredMesh; 2], nodes: [u32; 2], poses: &[Pose; 2]) -> [Sphere; 2] {
    let place = |side: usize| {
        let sphere = &trees[side].node(nodes[side]).sphere;
        Sphere::new(poses[side].place(&sphere.center), sphere.radius)
    };
    [place(0), place(1)]
}

/// Each pair of spheres waits in a queue at the time up to which it is clear. The earliest steps on,
/// or makes way for the children of its larger sphere, so nothing is followed past the answer.
fn first_leaves(span: &Span, trees: [&CoveredMesh; 2], margins: &Margins) -> Option<(f64, [u32; 2])> {
    // Times are not negative, so their bits sort as they do.
    let mut queue = BinaryHeap::from([Reverse((span.from.to_bits(), [0, 0]))]);
    let mut pending = Vec::new();
    while let Some(Reverse((time, nodes))) = queue.pop() {
        let time = f64::from_bits(time);
        let (poses, left) = (span.poses(time), span.to - time);
        pending.push(nodes);
        while let Some(nodes) = pending.pop() {
            let spheres = placed(trees, nodes, &poses);
            let [first, second] = spheres.map(|sphere| [sphere.center]);
            let (distance, axis) = between_points(&first, &second);
            let margins = margins.widened(spheres[0].radius + spheres[1].radius);
            let children = [0, 1].map(|side| trees[side].node(nodes[side]).children.clone());
            let side = usize::from(
                children[0].is_empty() || !children[1].is_empty() && spheres[0].radius < spheres[1].radius,
            );
            // Parents need not quite touch to be opened, which saves the last steps of each approach.
            let slack = if children[side].is_empty() { 0.0 } else { 0.125 * spheres[side].radius };
            if distance > margins.stop + slack {
                let parting = Parting { corners: [&first, &second], axis, keep: margins.aim };
                let step = span.step(&parting, span.first_horizon().min(left));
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
