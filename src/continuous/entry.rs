//! Containment in motion: a body can get inside an open solid without touching a face, by way of a hole.
//!
//! A part is not enclosed while one of its points is outside, and that point stays outside until it reaches a
//! cap. So one point at a time is followed to the caps, until no point is left outside. Only the parts whose
//! bounding spheres come near a cap are followed at all.

use std::ops::Range;

use super::Span;
use super::advancement::Margins;
use crate::mesh::{Members, PartGroup};
use crate::{Mesh, Point};

/// When a part of one body is first wholly in the other's solid, to within the tolerance.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub time: f64,
    /// The body that the part belongs to.
    pub side: usize,
    /// One of the part's vertices.
    pub vertex: usize,
}

/// The first entry within `times`. No part may be enclosed at their start, and no faces may intersect during them.
pub(crate) fn first_entry(
    motion: &Span,
    meshes: [&Mesh; 2],
    times: Range<f64>,
    margins: &Margins,
) -> Option<Entry> {
    let margins = Margins { clearance: 0.0, ..*margins };
    (0..2).fold(None, |first: Option<Entry>, side| {
        let Some(caps) = meshes[1 - side].solid().cap_mesh() else { return first };
        let search = EntrySearch { motion, meshes, side, caps, margins };
        let until = first.map_or(times.end, |entry| entry.time);
        search.of_group(&meshes[side].parts().tree, times.start..until).or(first)
    })
}

/// Follows the parts of the body `side` to the `caps` of the other.
struct EntrySearch<'a> {
    motion: &'a Span<'a>,
    meshes: [&'a Mesh; 2],
    side: usize,
    caps: &'a Mesh,
    margins: Margins,
}

impl EntrySearch<'_> {
    fn of_group(&self, group: &PartGroup, times: Range<f64>) -> Option<Entry> {
        match &group.members {
            Members::Part(part) => self.of_part(*part, times),
            Members::Halves(halves) => halves.iter().fold(None, |first: Option<Entry>, half| {
                let until = first.map_or(times.end, |entry| entry.time);
                let near = self.reaches_caps(half.sphere.center, half.sphere.radius, times.start..until);
                near.and_then(|from| self.of_group(half, from..until)).or(first)
            }),
        }
    }

    fn of_part(&self, part: usize, Range { start: mut time, end }: Range<f64>) -> Option<Entry> {
        while time < end {
            let poses = self.motion.poses(time);
            let [inner, outer] = [self.side, 1 - self.side].map(|side| self.meshes[side].at(poses[side]));
            // A little beyond the distance of a contact, so that the next advancement gets somewhere.
            let Some(outside) = inner.point_outside(part, &outer, 1.1 * self.margins.contact()) else {
                return Some(Entry {
                    time,
                    side: self.side,
                    vertex: inner.mesh.parts().vertices(part)[0] as usize,
                });
            };
            time = self.reaches_caps(outside, 0.0, time..end)?.max(time.next_up());
        }
        None
    }

    /// When a sphere in the inner body's frame first touches a cap.
    fn reaches_caps(&self, center: Point, radius: f64, times: Range<f64>) -> Option<f64> {
        let mut meshes = [self.caps; 2];
        meshes[self.side] = Mesh::origin();
        self.motion.centered_on(self.side, center).time_of_impact(
            meshes,
            times,
            &self.margins.widened(radius),
        )
    }
}
