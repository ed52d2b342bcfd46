//! Holes inside a solid whose boundary is covered. The least power peaks within such a hole, and it is
//! strictly convex in each cell, so the peak is a power vertex.

use rayon::prelude::*;

use crate::geometry::exact::{Bounded, Exact};
use crate::geometry::power::{PowerVertex, RegularTriangulation};
use crate::geometry::predicates::{orient2d, orient3d, project};
use crate::random::quasi_random;
use crate::spheres::Union;
use crate::{Aabb, Mesh, Point, Sphere, Vector};

/// How many points [`has_sampled_hole`] tries.
const PROBES: u64 = 4096;

/// Whether a quick search finds a point of the solid that is surely in no sphere. It spares a shell
/// of a million spheres the triangulation.
pub(super) fn has_sampled_hole(mesh: &Mesh, union: &Union<'_>) -> bool {
    let bounds = mesh.bounds();
    (0..PROBES.min(union.spheres.len() as u64)).any(|index| {
        let point =
            bounds.min + Vector::from(quasi_random(index, [1 << 63; 3])).component_mul(&bounds.extents());
        let may_hold = |sphere: &Sphere| sphere.power(&point) <= 8.0 * f64::EPSILON * sphere.radius.powi(2);
        !union.find(&point, 0.0, &mut 0, may_hold) && mesh.contains(&point)
    })
}

/// Whether an uncovered power vertex lies in the solid.
pub(super) fn has_hole(mesh: &Mesh, union: &Union<'_>) -> bool {
    let diagram = RegularTriangulation::new(union.spheres, &mesh.bounds());
    diagram.tetrahedra.par_iter().with_min_len(256).any(|tetrahedron| {
        let spheres = diagram.corners(tetrahedron);
        let vertex = PowerVertex::<Bounded>::of(&spheres);
        if vertex.scaled_power(&spheres[0]).sign() == Some(-1) {
            return false;
        }
        if enclose(&vertex, &spheres[0]).and_then(|bounds| side(mesh, &bounds)) == Some(false) {
            return false;
        }
        let vertex = PowerVertex::<Exact>::of(&spheres);
        let offset = Vector::from_fn(|k, _| vertex.offset[k].over(&vertex.denominator));
        let point = spheres[0].center + offset;
        let bounds = Aabb::around([point]).grown(4.0 * f64::EPSILON * (offset.amax() + point.coords.amax()));
        // A gap within rounding of the boundary leaves the cover unproven.
        vertex.scaled_power(&spheres[0]).sign() > 0
            && offset.amax().is_finite()
            && side(mesh, &bounds) != Some(false)
    })
}

/// A box that surely holds the vertex.
fn enclose(vertex: &PowerVertex<Bounded>, first: &Sphere) -> Option<Aabb> {
    let PowerVertex { offset, denominator } = vertex;
    let least = denominator.value.abs() - denominator.error();
    let middle = Vector::from_fn(|k, _| offset[k].value / denominator.value);
    let error = Vector::from_fn(|k, _| (offset[k].error() + middle[k].abs() * denominator.error()) / least);
    let point = first.center + middle;
    let reach = 2.0 * error.sum() + 4.0 * f64::EPSILON * (middle.amax() + point.coords.amax());
    (least > denominator.error() && reach.is_finite()).then(|| Aabb::around([point]).grown(reach))
}

/// Whether the box is inside the solid or outside; `None` if the boundary may pass through it.
fn side(mesh: &Mesh, bounds: &Aabb) -> Option<bool> {
    if !bounds.overlaps(&mesh.bounds()) {
        return Some(false);
    }
    let solid = mesh.solid();
    let corner =
        |k: usize| Point::from(Vector::from_fn(|axis, _| [bounds.min, bounds.max][k >> axis & 1][axis]));
    let crosses = |index| {
        let triangle @ [a, b, c] = solid.triangle(mesh, index);
        Aabb::around(triangle).overlaps(bounds)
            && (0..8).map(|k| orient3d(&a, &b, &c, &corner(k))).sum::<i8>().abs() < 8
            && may_overlap_in_projections(&triangle, bounds)
    };
    let is_clear = bounds.magnitude().is_finite() && solid.find_overlapping(mesh, bounds, crosses).is_none();
    is_clear.then(|| mesh.contains(&bounds.center()))
}

/// `false` only if the cross product of an edge and a coordinate axis is a separating axis.
fn may_overlap_in_projections(triangle: &[Point; 3], bounds: &Aabb) -> bool {
    !(0..3).any(|axis| {
        let ([x0, y0], [x1, y1]) = (project(&bounds.min, axis), project(&bounds.max, axis));
        (0..3).any(|k| {
            let [a, b, c] = [0, 1, 2].map(|step| project(&triangle[(k + step) % 3], axis));
            let sides: i8 = [[x0, y0], [x0, y1], [x1, y0], [x1, y1]].map(|p| orient2d(a, b, p)).iter().sum();
            sides.abs() == 4 && orient2d(a, b, c) != sides / 4
        })
    })
}
