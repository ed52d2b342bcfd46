//! A body can get inside an open solid without touching a face, by way of a hole.
//!
//! A part is not inside while one of its points is outside, and that point stays outside until it
//! reaches a cap. So one point at a time is followed, the farthest out, until none is left.

use std::iter::successors;

use super::boxes::first_faces;
use super::course::Margins;
use super::span::Span;
use crate::geometry::crossing::triangles_meet;
use crate::geometry::nearest::common_point;
use crate::{Aabb, Mesh, Point, Pose};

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
            let poses = span.poses(time);
            let poses = [poses[self.side], poses[1 - self.side]];
            let of_vertices = |vertices: &&[u32]| {
                self.farthest_out(&poses, vertices.iter().map(|&v| self.inner.vertices()[v as usize]))
            };
            let of_faces = || self.farthest_out(&poses, self.beside_caps(&poses, vertices[1][0]));
            let Some(outside) = vertices.iter().find_map(of_vertices).or_else(of_faces) else {
                return Some(time);
            };
            let mut meshes = [self.caps; 2];
            let point = Mesh::point(outside);
            meshes[self.side] = &point;
            time = first_faces(&span.within(time, span.to), meshes, self.margins)?.0.max(time.next_up());
        }
        None
    }

    /// A face with all corners inside may still pass outside, as an axle does between two sockets. These
    /// are points on such faces of the part with `vertex`, ever nearer to where they cross a cap.
    fn beside_caps(&self, [inner, outer]: &[Pose; 2], vertex: u32) -> impl Iterator<Item = Point> {
        let (parts, mut arms) = (self.inner.parts(), Vec::new());
        let part_of = |vertex: u32| parts.part_of[parts.welded[vertex as usize] as usize];
        for cap in self.caps.triangles() {
            let cap = cap.map(|corner| inner.unplace(&outer.place(&corner)));
            self.inner.bvh().for_each_overlapping(&Aabb::around(cap), |face| {
                let corners = self.inner.triangle(face);
                if part_of(self.inner.faces()[face][0]) == part_of(vertex) && triangles_meet(&corners, &cap) {
                    let crossing = common_point(&corners, &cap);
                    arms.extend(corners.map(|corner| (crossing, corner - crossing)));
                }
            });
        }
        let stop = self.margins.stop;
        arms.into_iter().flat_map(move |(crossing, arm)| {
            let halves = successors(Some(arm / 2.0), |arm| Some(arm / 2.0));
            halves.take_while(move |arm| arm.norm() > stop).map(move |arm| crossing + arm)
        })
    }

    fn farthest_out(&self, [inner, outer]: &[Pose; 2], points: impl Iterator<Item = Point>) -> Option<Point> {
        // A little beyond where a sweep stops, so that the next one gets somewhere.
        let mut farthest = (1.1 * self.margins.stop, None);
        for point in points {
            let local = outer.unplace(&inner.place(&point));
            let distance = self.caps.closest_point(&local).distance;
            if distance > farthest.0 && !self.outer.contains(&local) {
                farthest = (distance, Some(point));
            }
        }
        farthest.1
    }
}
