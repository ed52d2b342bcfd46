//! The queries on two shapes: the exact ones, and the filter for a window of time.

use std::cell::Cell;

use super::form::{Form, Kind};
use super::hull::{Hull, gap_bounds};
use crate::bvh::oriented::Displacement;
use crate::continuous::Span;
use crate::continuous::advancement::Margins;
use crate::continuous::entry::first_entry;
use crate::mesh::Posed;
use crate::narrow::closest::{closest_point, on_triangles};
use crate::narrow::gjk::DistanceBounds;
use crate::narrow::intersection::common_point;
use crate::narrow::triangles::intersect;
use crate::proximity::closest_faces_within;
use crate::{Mesh, Point, Pose, Vector};

/// Two shapes A and B at their poses.
#[derive(Clone, Copy)]
pub(super) struct Encounter<'a> {
    pub forms: [&'a Form; 2],
    pub poses: [Pose; 2],
}

/// The distance between two shapes, and its witness points.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub distance: f64,
    pub points: [Point; 2],
}

/// The pairs of meshes whose contact is one of the shapes. A round shape meets the caps over holes too. For any
/// other, `with_entries` adds the caps that a part must cross to get wholly inside.
#[inline]
fn surfaces([a, b]: [&Form; 2], with_entries: bool) -> impl Iterator<Item = [&Mesh; 2]> {
    let counts =
        |outer: &Form, inner: &Form| inner.kind == Kind::Round || with_entries && outer.has_room_for(inner);
    let of_a = counts(a, b).then(|| a.caps()).flatten().map(|caps| [caps, &*b.mesh]);
    let of_b = counts(b, a).then(|| b.caps()).flatten().map(|caps| [&*a.mesh, caps]);
    [Some([&*a.mesh, &*b.mesh]), of_a, of_b].into_iter().flatten()
}

/// The first contact within `span` of two shapes that do not meet at its start.
pub(super) fn time_of_impact(forms @ [a, b]: [&Form; 2], span: &Span, margins: &Margins) -> Option<f64> {
    let widened = margins.widened(a.radius + b.radius);
    let first = surfaces(forms, false).fold(None, |first: Option<f64>, meshes| {
        span.time_of_impact(meshes, span.from..first.unwrap_or(span.to), &widened).or(first)
    });
    let can_enter = a.kind != Kind::Round && b.kind != Kind::Round && surfaces(forms, true).count() > 1;
    let entry = || first_entry(span, [&a.mesh, &b.mesh], span.from..first.unwrap_or(span.to), margins);
    can_enter.then(entry).flatten().map(|entry| entry.time).or(first)
}

impl Encounter<'_> {
    #[inline]
    fn posed<'m>(&self, [a, b]: [&'m Mesh; 2]) -> [Posed<'m>; 2] {
        [a.at(self.poses[0]), b.at(self.poses[1])]
    }

    /// The summed radii, rounded up so that no contact of a round shape is lost.
    #[inline]
    fn radii(&self) -> f64 {
        let (radii, [a, b]) = (self.forms[0].radius + self.forms[1].radius, self.posed(self.meshes()));
        if radii > 0.0 { radii * (1.0 + 8.0 * f64::EPSILON) + a.drift() + b.drift() } else { 0.0 }
    }

    #[inline]
    fn meshes(&self) -> [&Mesh; 2] {
        [&self.forms[0].mesh, &self.forms[1].mesh]
    }

    /// The side of a shape that is a box, if one is. Of two, it is B.
    #[inline]
    fn box_side(&self) -> Option<usize> {
        [1, 0].into_iter().find(|&side| self.forms[side].kind == Kind::Box)
    }

    /// Offers `accept` the faces of `mesh` that may come within `margin` of the bounds of the shape `side`.
    #[inline]
    fn find_near_bounds(
        &self,
        side: usize,
        mesh: &Mesh,
        displacement: Option<&Displacement>,
        margin: f64,
        accept: &mut dyn FnMut(usize) -> bool,
    ) -> bool {
        let ([a, b], pose) = (self.posed(self.meshes()), &self.poses[1 - side]);
        let bounds = self.forms[side].bounds.placed(&self.poses[side]).seen_from(pose);
        let (displacement, margin) =
            (displacement.map(|d| d.seen_from(pose)), margin + a.drift() + b.drift());
        mesh.box_tree().find_near(1 - side, &bounds, displacement.as_ref(), &Cell::new(margin), accept)
    }

    /// [`gap_bounds`], if both shapes have hulls.
    #[inline]
    pub fn hull_gap(
        &self,
        displacement: Option<&Displacement>,
        guess: Option<Vector>,
        is_enough: impl Fn(f64, f64) -> bool,
    ) -> Option<DistanceBounds> {
        let [a, b] = self.forms;
        let hulls = ([a.hull.as_ref()?, b.hull.as_ref()?], a.radius + b.radius);
        Some(gap_bounds(hulls, &self.poses, displacement, guess, is_enough))
    }

    /// Whether both shapes are their hulls.
    #[inline]
    pub fn are_convex(&self) -> bool {
        self.forms.iter().all(|form| form.hull.as_ref().is_some_and(Hull::is_exact))
    }

    /// Bounds on the gap of the hulls at rest, as tight as it takes to compare it with `margin`.
    #[inline]
    fn hull_gap_against(&self, margin: f64) -> Option<DistanceBounds> {
        self.hull_gap(None, None, |lower, upper| lower > margin || upper <= margin)
    }

    /// False only if the shapes, which were apart, stay more than `margin` apart during the displacement. It
    /// gives up, and is true, if more faces get past their boxes than the `budget`, which it lowers.
    pub fn may_meet(&self, displacement: &Displacement, margin: f64, budget: &mut usize) -> bool {
        let (displacement, margin, mut axis) = (Some(displacement), margin + self.radii(), None);
        // The box of a face stands off it, however short the window. So each face is tested itself, first along the
        // axis that served for the last.
        let mut are_near = |hulls: [&Hull; 2]| {
            let Some(left) = budget.checked_sub(1) else { return true };
            let is_enough = |lower, upper| lower > margin || upper <= margin;
            let gap = gap_bounds((hulls, 0.0), &self.poses, displacement, axis, is_enough);
            (axis, *budget) = (Some(gap.axis), left);
            gap.lower <= margin
        };
        let whole_box = self.box_side().and_then(|side| Some((side, self.forms[side].hull.as_ref()?)));
        surfaces(self.forms, true).any(|meshes| {
            let face = |side: usize, index: usize| Hull::of_triangle(meshes[side].triangle(index));
            match whole_box {
                Some((side, whole)) => {
                    self.find_near_bounds(side, meshes[1 - side], displacement, margin, &mut |index| {
                        let face = face(1 - side, index);
                        are_near(if side == 0 { [whole, &face] } else { [&face, whole] })
                    })
                }
                None => {
                    let [a, b] = self.posed(meshes);
                    a.find_near_faces(&b, displacement, margin, &mut |[i, j]| {
                        are_near([&face(0, i), &face(1, j)])
                    })
                }
            }
        })
    }

    /// Whether the shapes are within `margin`, or a part of one is inside the other.
    pub fn meet(&self, margin: f64) -> bool {
        match self.hull_gap_against(margin) {
            Some(gap) if gap.lower > margin => return false,
            // Whether two polytopes touch is left to exact arithmetic.
            Some(gap) if gap.upper < margin && self.are_convex() => return true,
            _ => {}
        }
        let (reach, holds) = (margin + self.radii(), |side: usize| self.enclosed_point(side).is_some());
        if let Some(side) = self.box_side()
            && !surfaces(self.forms, false)
                .any(|meshes| self.find_near_bounds(side, meshes[1 - side], None, reach, &mut |_| true))
        {
            return holds(1 - side);
        }
        surfaces(self.forms, false).any(|meshes| are_within(&self.posed(meshes), reach))
            || holds(0)
            || holds(1)
    }

    /// A point of a part of the other shape that lies wholly inside the shape `side`, if their faces are apart.
    fn enclosed_point(&self, side: usize) -> Option<Point> {
        if !self.forms[side].has_room_for(self.forms[1 - side]) {
            return None;
        }
        let bodies = self.posed(self.meshes());
        let (outer, inner, mut found) = (&bodies[side], &bodies[1 - side], None);
        if self.forms[1 - side].kind != Kind::Round {
            return inner.vertex_inside(outer);
        }
        self.find_near_bounds(side, inner.mesh, None, 0.0, &mut |face| {
            let point = inner.vertex(inner.mesh.faces()[face][0] as usize);
            found = outer.mesh.contains(&outer.pose.unplace(&point)).then_some(point);
            found.is_some()
        });
        found
    }

    /// The gap between shapes that do not meet, unless it is `limit` or more.
    pub fn gap_below(&self, limit: f64) -> Option<Gap> {
        if limit < f64::INFINITY && self.hull_gap_against(limit).is_some_and(|gap| gap.lower > limit) {
            return None;
        }
        let [first, second] = self.forms.map(|form| form.radius);
        surfaces(self.forms, false).fold(None, |best: Option<Gap>, meshes| {
            let ([a, b], limit) = (self.posed(meshes), best.map_or(limit, |best| best.distance));
            let Some((_, [p, q])) = closest_faces_within(&a, &b, limit + first + second) else { return best };
            let (between, distance) = (q - p, (q - p).norm());
            // Where round shapes overlap, the two points fall together.
            let scale = 1.0 / distance.max(first + second).max(f64::MIN_POSITIVE);
            let points = [p + between * (first * scale), q - between * (second * scale)];
            Some(Gap { distance: (distance - first - second).max(0.0), points })
        })
    }

    /// The gap between any two shapes. If they meet it is 0, at a point of both.
    pub fn gap(&self) -> Gap {
        let crossing = surfaces(self.forms, false).find_map(|meshes| {
            let [a, b] = self.posed(meshes);
            a.intersecting_faces(&b).map(|[i, j]| common_point(&a.triangle(i), &b.triangle(j)))
        });
        let shared = crossing.or_else(|| self.enclosed_point(0)).or_else(|| self.enclosed_point(1));
        let at = |point: Point| Gap { distance: 0.0, points: [point; 2] };
        shared.map(at).or_else(|| self.gap_below(f64::INFINITY)).unwrap_or(at(Point::origin()))
    }
}

/// Whether a face of each is within `reach` of the other. For 0 this is exact.
fn are_within([a, b]: &[Posed; 2], reach: f64) -> bool {
    if reach == 0.0 {
        return a.intersecting_faces(b).is_some();
    }
    let squared = reach * reach;
    let is_point = |[p, q, r]: &[Point; 3]| p == q && q == r;
    a.find_near_faces(b, None, reach, &mut |[i, j]| match [a.triangle(i), b.triangle(j)] {
        [point, face] | [face, point] if is_point(&point) => {
            (closest_point(&face, &point[0]) - point[0]).norm_squared() <= squared
        }
        [first, second] => {
            intersect(&first, &second) || on_triangles(&first, &second, 2.0 * squared).squared() <= squared
        }
    })
}
