//! Depenetration: translates bodies out of each other, by Jacobi iteration over the pairs.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::touching_where;
use super::{Body, BroadPhase, Role, Shape};
use crate::error::ensure;
use crate::geometry::tolerance::TOUCHING_DEPTH;
use crate::geometry::triangle;
use crate::interference::{SeparateOptions, separate};
use crate::mesh::Posed;
use crate::narrow::closest::closest_point;
use crate::random::{mix, quasi_random};
use crate::{Aabb, Progress, Result, Sphere, Vector};

/// How far rounding may leave a pushed sphere from where it should be, as a fraction of the coordinates.
const PUSH_ROUNDING: f64 = 4.0 * f64::EPSILON;

/// How far two bodies that overlap are pushed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PushRule {
    /// Each goes half of the minimum translation that separates them.
    #[default]
    Least,
    /// Each goes half of the difference of their centres, whatever the depth. If the centres coincide, they
    /// get the least push.
    HalfDifference,
}

/// How [`push_apart`] works.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PushOptions {
    /// How far to push.
    pub rule: PushRule,
    /// The most passes to make: 1,000 by default.
    pub passes: usize,
    /// Lengthens each push by this fraction, up to 1, of the smaller body's radius. At the default of 0 a crowd
    /// converges slowly; 0.01 takes far fewer passes.
    pub overshoot: f64,
    /// Watches the passes.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for PushOptions {
    fn default() -> Self {
        Self {
            rule: PushRule::Least,
            passes: 1000,
            overshoot: 0.0,
            progress: Progress::default(),
            _rest_default: (),
        }
    }
}

/// Two bodies that touch, and what that does to each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Push {
    /// Their indices, the lower first.
    pub pair: [usize; 2],
    /// The push on each. Both are zero if the bodies only touch. The partner of a fixed body takes it all.
    pub vectors: [Vector; 2],
}

impl Push {
    fn is_overlap(&self) -> bool {
        self.vectors != [Vector::zeros(); 2]
    }
}

/// What [`push_apart`] found and did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pushed {
    /// Who touched whom at the start, and the pushes of the first pass.
    pub pushes: Vec<Push>,
    /// How far each body has moved in all.
    pub moves: Vec<Vector>,
    /// The number of passes that it made.
    pub passes: usize,
    /// The pairs that still overlap. It is empty exactly if the free bodies have been separated from all the
    /// rest. Two fixed bodies are never listed.
    pub overlapping: Vec<[usize; 2]>,
}

/// Translates free bodies until none overlaps a free or fixed one, a pass moves nothing, or the passes run out.
///
/// A pass finds every push from the same positions, and then moves each body by the sum of its own, except
/// that the pushes of fixed bodies in one direction count once. On an error the bodies stay as they were.
///
/// ```
/// use osculate::Sphere;
/// use osculate::world::{Body, PushOptions, push_apart};
///
/// let mut bodies = [0.0, 1.0].map(|x| Body::new(Sphere::from([x, 0.0, 0.0, 1.0])));
/// assert!(push_apart(&mut bodies, &PushOptions::default())?.overlapping.is_empty());
/// assert_eq!(bodies.map(|body| body.shape.center().x), [-0.5, 1.5]);
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias = "depenetration")]
pub fn push_apart(bodies: &mut [Body<'_>], options: &PushOptions) -> Result<Pushed> {
    let overshoot = options.overshoot;
    ensure!((0.0..=1.0).contains(&overshoot), "the overshoot must be from 0 to 1, not {overshoot}");
    let (mut broad, mut moved) = (BroadPhase::default(), bodies.to_vec());
    let mut pushes = find_pushes(&mut broad, &moved, options)?;
    let (first, mut moves, mut passes) = (pushes.clone(), vec![Vector::zeros(); bodies.len()], 0);
    while passes < options.passes && pushes.iter().any(Push::is_overlap) {
        options.progress.report("pushing apart", passes, options.passes)?;
        let mut has_moved = false;
        for (index, step) in combine(&pushes, &moved).iter().enumerate() {
            let shape = moved[index].shape.shifted(step);
            has_moved |= shape.center() != moved[index].shape.center();
            (moved[index].shape, moves[index]) = (shape, moves[index] + step);
        }
        if !has_moved {
            break;
        }
        (pushes, passes) = (find_pushes(&mut broad, &moved, options)?, passes + 1);
    }
    bodies.copy_from_slice(&moved);
    let overlapping = pushes.iter().filter(|push| push.is_overlap()).map(|push| push.pair).collect();
    Ok(Pushed { pushes: first, moves, passes, overlapping })
}

/// Each body's move. A fixed body's push is shortened by the earlier fixed ones' component along it, or a ball
/// on the corner of four tiles would rise four times too far. Free bodies add in full, which a crowd needs to spread.
fn combine(pushes: &[Push], bodies: &[Body<'_>]) -> Vec<Vector> {
    let mut sums = vec![[Vector::zeros(); 2]; bodies.len()];
    for &Push { pair: [a, b], vectors } in pushes {
        for (body, pusher, vector) in [(a, b, vectors[0]), (b, a, vectors[1])] {
            let [by_free, by_fixed] = &mut sums[body];
            if bodies[pusher].role == Role::Free {
                *by_free += vector;
            } else if vector.norm_squared() > 0.0 {
                *by_fixed += vector * (1.0 - by_fixed.dot(&vector) / vector.norm_squared()).clamp(0.0, 1.0);
            }
        }
    }
    sums.iter().map(|[by_free, by_fixed]| by_free + by_fixed).collect()
}

fn find_pushes(broad: &mut BroadPhase, bodies: &[Body<'_>], options: &PushOptions) -> Result<Vec<Push>> {
    let (is_passive, can_push) = (|role| role != Role::Free, |a, b| a != Role::Trigger && b != Role::Trigger);
    let push = |&pair: &[usize; 2]| {
        let [a, b] = pair.map(|index| &bodies[index]);
        let (least, difference) =
            (minimum_translation(&a.shape, &b.shape, pair)?, a.shape.center() - b.shape.center());
        let radius = a.shape.radius().min(b.shape.radius());
        let whole = match options.rule {
            PushRule::HalfDifference if least.amax() > 0.0 && difference.amax() > TOUCHING_DEPTH * radius => {
                difference
            }
            _ => least,
        };
        let whole = whole + whole.try_normalize(0.0).unwrap_or_default() * (options.overshoot * radius);
        let fractions = match (a.role, b.role) {
            (Role::Fixed, _) => [0.0, -1.0],
            (_, Role::Fixed) => [1.0, 0.0],
            _ => [0.5, -0.5],
        };
        // Adding zero turns -0 into 0.
        Ok(Push { pair, vectors: fractions.map(|fraction| (whole * fraction).add_scalar(0.0)) })
    };
    touching_where(broad, bodies, is_passive, can_push)?
        .par_iter()
        .map(push)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

/// The move of `a` that ends its overlap with `b`.
fn minimum_translation(a: &Shape<'_>, b: &Shape<'_>, pair: [usize; 2]) -> Result<Vector> {
    let (direction, depth) = match (a, b) {
        (Shape::Mesh(a), Shape::Mesh(b)) => return Ok(separate(*a, *b, &SeparateOptions::default())?.vector),
        (Shape::Sphere(first), Shape::Sphere(second)) => (first.center - second.center, -a.surface_gap(b)),
        (Shape::Sphere(sphere), Shape::Mesh(posed)) => sphere_penetration(sphere, posed),
        (Shape::Mesh(posed), Shape::Sphere(sphere)) => {
            let (direction, depth) = sphere_penetration(sphere, posed);
            (-direction, depth)
        }
    };
    let allowed = a.touching_depth(b);
    if depth <= allowed {
        return Ok(Vector::zeros());
    }
    // Far from the origin, rounding the new position could leave an overlap deeper than allowed.
    let rounding = PUSH_ROUNDING * a.bounds().magnitude().max(b.bounds().magnitude());
    let depth = depth + (rounding - allowed).max(0.0);
    // Each pair with no direction gets its own, so that many coincident bodies spread in all directions.
    let any = || {
        let shift = [0, 1, 2].map(|axis| mix(3 * pair[0] as u64 + axis));
        Vector::from(quasi_random(pair[1] as u64, shift)).add_scalar(-0.5).normalize()
    };
    Ok(direction.try_normalize(0.0).unwrap_or_else(any) * depth)
}

/// The contact normal and the penetration depth of a sphere, from the nearest point of the surface.
fn sphere_penetration(sphere: &Sphere, posed: &Posed<'_>) -> (Vector, f64) {
    let Posed { mesh, pose } = posed;
    let (center, solid) = (pose.unplace(&sphere.center), mesh.solid());
    let nearest = solid.closest_point(mesh, &center);
    let (towards, distance) = (nearest - center, (nearest - center).norm());
    let (mut direction, depth) = if mesh.contains(&center) {
        (towards, sphere.radius + distance)
    } else {
        (-towards, sphere.radius - distance)
    };
    // So near the surface that direction is lost in rounding, so the face normal is taken.
    if distance <= posed.drift() {
        solid.for_each_overlapping(mesh, &Aabb::around([nearest]).grown(posed.drift()), |index| {
            let corners = solid.triangle(mesh, index);
            let facing = solid.facings.get(index).copied().unwrap_or_else(|| solid.signs[index]);
            let normal = triangle::vector_area(&corners) * f64::from(facing);
            if normal.amax() > 0.0 && (closest_point(&corners, &nearest) - nearest).norm() <= posed.drift() {
                direction = normal;
            }
        });
    }
    (pose.rotation() * direction, depth)
}
