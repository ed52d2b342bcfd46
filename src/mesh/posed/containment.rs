//! Whether a connected part of one body lies wholly in the other's solid.
//!
//! A part that touches no face and no cap of the other body is all inside it or all outside, so one vertex
//! decides. A part that crosses a cap reaches through a hole, and does not count as inside.

use std::iter::successors;

use super::Posed;
use crate::mesh::SolidKind;
use crate::mesh::parts::{Bridges, PartGroup};
use crate::narrow::degenerate::segment_intersects_triangle;
use crate::narrow::intersection::common_point;
use crate::{Point, Pose};

impl<'a> Posed<'a> {
    /// The caps over the mesh's holes, as a body at the same pose.
    pub(crate) fn caps(&self) -> Option<Posed<'a>> {
        self.mesh.solid().cap_mesh().map(|caps| caps.at(self.pose))
    }

    /// A vertex of a part of either body that lies wholly in the other's solid. If faces of the two
    /// intersect, the answer may be wrong either way.
    pub(crate) fn enclosed_vertex(&self, other: &Posed) -> Option<Point> {
        self.vertex_inside(other).or_else(|| other.vertex_inside(self))
    }

    /// The same, for the parts of this body alone.
    pub(crate) fn vertex_inside(&self, outer: &Posed) -> Option<Point> {
        let (parts, bounds) = (self.mesh.parts(), outer.mesh.bounds().grown(2.0 * outer.drift()));
        let in_outer_frame = |point: &Point| outer.pose.unplace(&self.pose.place(point));
        let enclosed = |part: usize| {
            let extremes = parts.extremes[part].map(|vertex| &self.mesh.vertices()[vertex as usize]);
            let is_enclosed = extremes.iter().all(|vertex| bounds.contains(&in_outer_frame(vertex)))
                && outer.winding_number(&self.pose.place(extremes[0]), 1) > 0
                && self
                    .find_cap_crossing(outer, |face| parts.of_face(self.mesh, face) == part, |_| true)
                    .is_none();
            is_enclosed.then(|| self.pose.place(extremes[0]))
        };
        let is_in_reach = |group: &PartGroup| {
            bounds
                .grown(group.sphere.radius + 2.0 * self.drift())
                .contains(&in_outer_frame(&group.sphere.center))
        };
        let search = |is_wanted: fn(&PartGroup) -> bool| {
            parts.tree.find_map(&|group| is_wanted(group) && is_in_reach(group), &enclosed)
        };
        let Some(bridges) = &parts.bridges else { return search(|_| true) };
        let boundary = outer.mesh.solid().boundary(outer.mesh).at(outer.pose);
        match boundary.mesh.solid_kind() {
            SolidKind::Sheet => return None,
            // Its holes have no caps, so a bridge can get in unseen. The patches of another soup are one body,
            // which then only reaches through a hole, but separate parts must each be tested.
            SolidKind::Soup if self.mesh.solid_kind() != SolidKind::Soup => return search(|_| true),
            _ => {}
        }
        // Parts that bridges join are on one side too, up to the first bridge or part that is crossed.
        search(|group| group.has_root).or_else(|| match self.find_cap_crossing(outer, |_| true, |_| true) {
            Some(_) => search(|_| true),
            None => [Some(boundary), outer.caps()]
                .iter()
                .flatten()
                .find_map(|boundary| bridges.find_map_crossed(&self.pose, boundary, enclosed)),
        })
    }

    /// Offers `accept` each face that `is_wanted` with each cap of `outer` that it intersects, until it
    /// accepts a pair.
    fn find_cap_crossing(
        &self,
        outer: &Posed,
        is_wanted: impl Fn(usize) -> bool,
        mut accept: impl FnMut([[Point; 3]; 2]) -> bool,
    ) -> Option<[usize; 2]> {
        let caps = outer.caps()?;
        self.find_faces(&caps, |faces @ [face, cap]| {
            is_wanted(face)
                && self.faces_intersect(&caps, faces)
                && accept([self.triangle(face), caps.triangle(cap)])
        })
    }

    /// A point of `part`, in this body's frame, that is outside the solid of `outer` and more than `margin`
    /// from its caps. The part cannot be enclosed before that point reaches a cap, so the farthest is taken.
    pub(crate) fn point_outside(&self, part: usize, outer: &Posed, margin: f64) -> Option<Point> {
        let (parts, caps) = (self.mesh.parts(), outer.caps()?.mesh);
        let farthest = |points: &mut dyn Iterator<Item = Point>| {
            let mut farthest = (margin, None);
            for point in points {
                let local = outer.pose.unplace(&self.pose.place(&point));
                let distance = caps.closest_point(&local).distance;
                if distance > farthest.0 && !outer.mesh.contains(&local) {
                    farthest = (distance, Some(point));
                }
            }
            farthest.1
        };
        let of_vertices =
            |vertices: &[u32]| farthest(&mut vertices.iter().map(|&v| self.mesh.vertices()[v as usize]));
        of_vertices(&parts.extremes[part]).or_else(|| of_vertices(parts.vertices(part))).or_else(|| {
            // A face with all corners inside may still pass outside, as an axle does between two sockets. Try
            // points on such faces, ever nearer to where they cross a cap.
            let mut points = Vec::new();
            self.find_cap_crossing(
                outer,
                |face| parts.of_face(self.mesh, face) == part,
                |[face, cap]| {
                    let crossing = common_point(&face, &cap);
                    for corner in face {
                        let offsets =
                            successors(Some((corner - crossing) / 2.0), |offset| Some(offset / 2.0));
                        let offsets = offsets.take_while(|offset| offset.norm() > margin);
                        points.extend(offsets.map(|offset| self.pose.unplace(&(crossing + offset))));
                    }
                    false
                },
            );
            farthest(&mut points.into_iter())
        })
    }
}

impl Bridges {
    /// Offers `test` the parts at both ends of each bridge that touches `boundary`, until it gives a point.
    fn find_map_crossed(
        &self,
        pose: &Pose,
        boundary: &Posed,
        test: impl Fn(usize) -> Option<Point>,
    ) -> Option<Point> {
        let (segments, mut found) = (self.segments.at(*pose), None);
        segments.find_faces(boundary, |[bridge, face]| {
            let [from, to, _] = segments.triangle(bridge);
            if segment_intersects_triangle([&from, &to], &boundary.triangle(face)) {
                found = self.ends[bridge].into_iter().find_map(&test);
            }
            found.is_some()
        });
        found
    }
}
