//! A triangle's piece in one power cell, in exact arithmetic.
//!
//! Points are homogeneous barycentric weights. The difference of two powers is affine, so its values
//! at the triangle's corners are a line's coefficients, and a piece's corner is two lines' cross product.

use std::array::from_fn;

use crate::geometry::exact::{Exact, Number, cross, difference, dot};
use crate::geometry::polygon;
use crate::spheres::Union;
use crate::{Aabb, Point, Sphere};

type ExactTriple = [Exact; 3];

/// A corner, and the line of the edge that leaves it.
#[derive(Clone)]
struct ExactCorner {
    weights: ExactTriple,
    line: ExactTriple,
}

/// Whether `own` holds the part of `triangle` in its power cell. `on_clip` is told the index of each sphere
/// whose radical plane was needed. `false` means that a point of the triangle is in no sphere at all.
pub(super) fn piece_is_covered(
    triangle: &[Point; 3],
    own: &Sphere,
    union: &Union<'_>,
    mut on_clip: impl FnMut(usize),
) -> bool {
    let squared_distance = |a: &Point, b: &Point| {
        let arm: ExactTriple = difference(a, b);
        dot(&arm, &arm)
    };
    let powers = |sphere: &Sphere| -> ExactTriple {
        from_fn(|k| squared_distance(&triangle[k], &sphere.center) - Exact::from(sphere.radius).squared())
    };
    let sides: ExactTriple = from_fn(|k| squared_distance(&triangle[(k + 1) % 3], &triangle[(k + 2) % 3]));
    let holds = |powers: &ExactTriple, weights: &ExactTriple| {
        let products = from_fn(|k| weights[(k + 1) % 3].clone() * weights[(k + 2) % 3].clone());
        (total(weights) * dot(weights, powers) - dot(&products, &sides)).sign() <= 0
    };
    let unit = |axis: usize| -> ExactTriple { from_fn(|k| Exact::from(f64::from(k == axis))) };
    let mut piece: Vec<ExactCorner> =
        (0..3).map(|k| ExactCorner { weights: unit(k), line: unit((k + 2) % 3) }).collect();
    let (own_powers, rounding) = (powers(own), 32.0 * f64::EPSILON * Aabb::around(*triangle).magnitude());
    // A sphere that has clipped the piece holds no corner that `own` does not, so each clips once.
    while let Some(ExactCorner { weights, .. }) =
        piece.iter().find(|corner| !holds(&own_powers, &corner.weights))
    {
        let sum = total(weights);
        let near: Point =
            (0..3).map(|k| triangle[k].coords * weights[k].over(&sum)).sum::<crate::Vector>().into();
        let mut others = Vec::new();
        union.for_each_overlapping(&Aabb::around([near]).grown(rounding), |index| others.push(index));
        others.sort_by(|&a, &b| union.spheres[a].power(&near).total_cmp(&union.spheres[b].power(&near)));
        let mut others = others.into_iter().map(|index| (index, powers(&union.spheres[index])));
        let Some((index, other)) = others.find(|(_, powers)| holds(powers, weights)) else {
            return false;
        };
        on_clip(index);
        piece = clip(&piece, &from_fn(|k| own_powers[k].clone() - other[k].clone()));
    }
    true
}

fn total([a, b, c]: &ExactTriple) -> Exact {
    a.clone() + b.clone() + c.clone()
}

/// The part of `piece` where `line` is at most 0.
fn clip(piece: &[ExactCorner], line: &ExactTriple) -> Vec<ExactCorner> {
    let crossing = |from: &ExactCorner, _: &ExactCorner, [_, end]: [f64; 2]| {
        let mut weights = cross(&from.line, line);
        if total(&weights).sign() < 0 {
            weights = cross(line, &from.line);
        }
        Some(ExactCorner { weights, line: if end > 0.0 { line } else { &from.line }.clone() })
    };
    let mut kept = Vec::new();
    polygon::clip_with(piece, |corner| dot(&corner.weights, line).sign().into(), crossing, &mut kept);
    kept
}
