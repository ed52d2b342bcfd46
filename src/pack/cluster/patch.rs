//! A part of the surface, as convex pieces of its triangles.

use crate::geometry::polygon;
use crate::pack::pieces::PolygonList;
use crate::{Aabb, Mesh, Point, Sphere};

/// A piece is cut only if it spans this fraction of its patch. A smaller one goes to one side whole.
const LARGE: f64 = 0.1;

pub(super) struct SurfaceCluster {
    pub sphere: Sphere,
    pieces: PolygonList,
}

impl SurfaceCluster {
    fn of(mut pieces: PolygonList) -> Self {
        pieces.corners.shrink_to_fit();
        let sphere = Sphere::enclosing(&pieces.corners).unwrap_or(Sphere::new(Point::origin(), 0.0));
        Self { sphere, pieces }
    }

    pub fn whole(mesh: &Mesh) -> Self {
        let mut corners = Vec::with_capacity(3 * mesh.faces().len());
        mesh.triangles().for_each(|triangle| corners.extend(triangle));
        Self::of(PolygonList { corners, sizes: vec![3; mesh.faces().len()] })
    }

    /// Splits across the middle of the longest side. Gives the patch back if it is one small piece,
    /// or several with the same middle.
    pub fn halve(self, cut_size: f64) -> Result<[Self; 2], Self> {
        let bounds = Aabb::around(self.pieces.corners.iter().copied());
        let axis = bounds.extents().imax();
        let cut_above = cut_size.max(LARGE * bounds.extents()[axis]);
        self.split(axis, bounds.center()[axis], cut_above)
            .or_else(|| {
                let middles = Aabb::around(
                    self.pieces.iter().map(|piece| Aabb::around(piece.iter().copied()).center()),
                );
                let axis = middles.extents().imax();
                self.split(axis, middles.center()[axis], f64::INFINITY)
            })
            .ok_or(self)
    }

    fn split(&self, axis: usize, at: f64, cut_above: f64) -> Option<[Self; 2]> {
        let mut halves = [(); 2].map(|()| PolygonList {
            corners: Vec::with_capacity(self.pieces.corners.len()),
            sizes: Vec::new(),
        });
        for piece in self.pieces.iter() {
            let range = (f64::INFINITY, f64::NEG_INFINITY);
            let (low, high) =
                piece.iter().fold(range, |(low, high), p| (low.min(p[axis]), high.max(p[axis])));
            if high - low > cut_above && low < at && at < high {
                for (half, side) in halves.iter_mut().zip([1.0, -1.0]) {
                    half.add(|corners| polygon::clip(piece, |corner| side * (corner[axis] - at), corners));
                }
            } else {
                halves[usize::from((low + high) / 2.0 > at)].add(|corners| corners.extend_from_slice(piece));
            }
        }
        halves.iter().all(|half| !half.sizes.is_empty()).then(|| halves.map(Self::of))
    }
}
