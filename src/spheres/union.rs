//! Point and box queries on a union of spheres.

use crate::bvh::Bvh;
use crate::{Aabb, Point, Sphere};

/// Spheres with a hierarchy, for queries on their union.
pub(crate) struct Union<'a> {
    pub spheres: &'a [Sphere],
    bvh: Bvh,
}

impl<'a> Union<'a> {
    pub fn new(spheres: &'a [Sphere]) -> Self {
        Self { spheres, bvh: Bvh::over_spheres(spheres) }
    }

    pub fn bounds(&self) -> Aabb {
        self.spheres.iter().fold(Aabb::EMPTY, |bounds, sphere| bounds.merged(&sphere.bounds()))
    }

    /// Whether a sphere holds `point`. `hint` is tried first, and remembers the sphere found.
    #[inline]
    pub fn contains(&self, point: &Point, hint: &mut usize) -> bool {
        self.find(point, 0.0, hint, |sphere| sphere.contains(point))
    }

    /// Whether `accept` holds for a sphere that comes within `reach` of `point`, with such a hint.
    #[inline]
    pub fn find(
        &self,
        point: &Point,
        reach: f64,
        hint: &mut usize,
        accept: impl Fn(&Sphere) -> bool,
    ) -> bool {
        if self.spheres.get(*hint).is_some_and(&accept) {
            return true;
        }
        let bounds = Aabb { min: *point, max: *point }.grown(reach);
        let found = self.bvh.find_overlapping(&bounds, |index| accept(&self.spheres[index]));
        *hint = found.unwrap_or(*hint);
        found.is_some()
    }

    /// Offers `accept` the spheres that may touch `bounds`, until it accepts one.
    #[inline]
    pub fn find_overlapping(&self, bounds: &Aabb, accept: impl FnMut(usize) -> bool) -> Option<usize> {
        self.bvh.find_overlapping(bounds, accept)
    }

    /// Visits the spheres that may touch `bounds`.
    #[inline]
    pub fn for_each_overlapping(&self, bounds: &Aabb, visit: impl FnMut(usize)) {
        self.bvh.for_each_overlapping(bounds, visit);
    }

    /// The sphere with the least signed distance to `point`, and that distance.
    pub fn nearest(&self, point: &Point) -> Option<(usize, f64)> {
        let distance = |index: usize| self.spheres[index].signed_distance(point);
        let cost = |index| {
            let distance = distance(index);
            distance * distance.abs()
        };
        self.bvh.nearest(point, f64::INFINITY, cost).map(|(index, _)| (index, distance(index)))
    }
}
