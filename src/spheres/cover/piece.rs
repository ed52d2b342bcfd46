//! A convex polygon's piece in one power cell, in floating point with error bounds.

use crate::geometry::polygon;
use crate::{Point, Sphere};

/// How far clipping may move a polygon's corner, as a fraction of the largest coordinate in the
/// clipping frame. One clip moves it by under 8 units of rounding (2⁻⁵³); this allows for
/// [`MAX_CLIPS`] of them four times over.
pub(in crate::spheres) const CLIP_DRIFT: f64 = 1024.0 * f64::EPSILON;

/// How often one polygon is clipped in floating point before exact arithmetic takes over.
pub(super) const MAX_CLIPS: usize = 64;

/// Buffers for clipping. The piece is kept relative to its sphere's centre, so that rounding follows
/// the size of the objects and not their distance from the origin.
#[derive(Default)]
pub(super) struct CellClipper {
    piece: Vec<Point>,
    spare: Vec<Point>,
    /// The largest coordinate before clipping.
    size: f64,
}

impl CellClipper {
    /// What is left of the polygon, relative to the sphere's centre. Its hull, grown by
    /// [`Self::drift`], holds the true piece.
    pub fn piece(&self) -> &[Point] {
        &self.piece
    }

    pub fn drift(&self) -> f64 {
        CLIP_DRIFT * self.size
    }

    /// Starts anew with `polygon`, in the frame of `own`.
    pub fn start(&mut self, polygon: &[Point], own: &Sphere) {
        self.piece.clear();
        self.piece.extend(polygon.iter().map(|corner| Point::from(corner - own.center)));
        self.size = self.piece.iter().fold(0.0, |size, corner| size.max(corner.coords.amax()));
    }

    /// Clips the piece by the radical plane with `other`, moved outward by a bound on its rounding. Returns
    /// whether that cuts off `corner`.
    pub fn clip(&mut self, own: &Sphere, other: &Sphere, corner: &Point) -> bool {
        let arm = other.center - own.center;
        let (length_squared, own_weight, weight) =
            (arm.norm_squared(), own.radius.powi(2), other.radius.powi(2));
        let slack = 2.0 * arm.abs().sum() * self.drift()
            + 8.0 * f64::EPSILON * (length_squared + own_weight + weight);
        let limit = (length_squared + own_weight - weight) / 2.0 + slack + f64::MIN_POSITIVE;
        let side = |point: &Point| point.coords.dot(&arm) - limit;
        self.spare.clear();
        polygon::clip(&self.piece, side, &mut self.spare);
        std::mem::swap(&mut self.piece, &mut self.spare);
        side(corner) > 0.0
    }

    /// Proves that `own` holds the part of `polygon` in its power cell. `false` means unproven.
    ///
    /// Any set of planes gives a piece that holds the true one, so only those are used that a
    /// corner outside `own` calls for: `sphere_around` names a sphere around such a corner.
    pub fn prove(
        &mut self,
        polygon: &[Point],
        own: &Sphere,
        mut sphere_around: impl FnMut(&Point) -> Option<Sphere>,
    ) -> bool {
        self.start(polygon, own);
        let reach = own.radius * (1.0 - 4.0 * f64::EPSILON) - 2.0 * self.drift();
        let mut clips = 0;
        while let Some(&corner) =
            self.piece.iter().find(|corner| corner.coords.norm_squared() >= reach * reach.abs())
        {
            let point = own.center + corner.coords;
            clips += 1;
            if clips > MAX_CLIPS
                || !sphere_around(&point).is_some_and(|other| self.clip(own, &other, &corner))
            {
                return false;
            }
        }
        true
    }
}

/// Whether `sphere` surely holds every corner.
#[inline]
pub(super) fn holds_all(sphere: &Sphere, corners: &[Point]) -> bool {
    let limit = sphere.radius * sphere.radius * (1.0 - 4.0 * f64::EPSILON) - f64::MIN_POSITIVE;
    corners.iter().all(|corner| (corner - sphere.center).norm_squared() < limit)
}
