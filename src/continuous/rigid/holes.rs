//! A body can get inside an open solid without touching a face, by way of a hole.
//!
//! A part is not inside while one of its vertices is outside, and that vertex stays outside until it
//! reaches a cap. So one vertex at a time is followed, the farthest out, until none is left.

use super::boxes::first_faces;
use super::course::Margins;
use super::span::Span;
use crate::{Mesh, Point};

/// When a part of one body is first wholly in the other's solid, to within the tolerance.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub time: f64,
    /// The body that the part belongs to.
    pub side: usize,
    /// One of the part's vertices.
    pub vertex: usize,
}

/// The first entry in `span` before `until`. No faces may meet before then.
pub(super) fn first_entry(span: &Span, meshes: [&Mesh; 2], margins: &Margins, until: f64) -> Option<Entry> {
    let mut first: Option<Entry> = None;
    for side in 0..2 {
        let (inner, outer) = (meshes[side], meshes[1 - side]);
        let Some(caps) = outer.solid().cap_mesh() else { continue };
        let parts = inner.parts();
        let members = parts.order.chunk_by(|&a, &b| parts.part_of[a as usize] == parts.part_of[b as usize]);
        for (extremes, members) in parts.extremes.iter().zip(members) {
            let follower = Follower { inner, outer, caps, side, margins };
            let span = span.within(span.from, first.map_or(until, |entry| entry.time));
            let time = follower.entry(&span, [extremes, members]);
            first = time.map(|time| Entry { time, side, vertex: members[0] as usize }).or(first);
        }
    }
    first
}

struct Follower<'a> {
    inner: &'a Mesh,
    outer: &'a Mesh,
    caps: &'a Mesh,
    side: usize,
    margins: &'a Margins,
}

impl Follower<'_> {
    /// `vertices` are a few of the part's, which mostly serve, and then all of them.
    fn entry(&self, span: &Span, vertices: [&[u32]; 2]) -> Option<f64> {
        let mut time = span.from;
        while time < span.to {
            let Some(outside) = vertices.iter().find_map(|vertices| self.farthest_out(span, time, vertices))
            else {
                return Some(time);
            };
            let mut meshes = [self.caps; 2];
            let point = Mesh::point(outside);
            meshes[self.side] = &point;
            time = first_faces(&span.within(time, span.to), meshes, self.margins)?.0.max(time.next_up());
        }
        None
    }

    fn farthest_out(&self, span: &Span, time: f64, vertices: &[u32]) -> Option<Point> {
        let poses = span.poses(time);
        // A little beyond where a sweep stops, so that the next one gets somewhere.
        let mut farthest = (1.1 * self.margins.stop, None);
        for vertex in vertices.iter().map(|&vertex| self.inner.vertices()[vertex as usize]) {
            let local = poses[1 - self.side].unplace(&poses[self.side].place(&vertex));
            let distance = self.caps.closest_point(&local).distance;
            if distance > farthest.0 && !self.outer.contains(&local) {
                farthest = (distance, Some(vertex));
            }
        }
        farthest.1
    }
}
