//! Moves bodies out of each other.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::touching_where;
use super::{Body, BroadPhase, Role, Shape};
use crate::error::ensure;
use crate::geometry::triangle;
use crate::interference::{SeparateOptions, separate};
use crate::mesh::Posed;
use crate::random::{mix, quasi_random};
use crate::{Result, Sphere, Vector};

/// How far two bodies that overlap are pushed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PushRule {
    /// Each goes half of the shortest way that parts them.
    #[default]
    Least,
    /// Each goes half of the difference of their centres, whatever the depth. If the centres coincide, they
    /// get the least push.
    HalfDifference,
}

/// How [`push_apart`] works.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PushOptions {
    /// How far to push.
    pub rule: PushRule,
    /// The most passes to make: 1,000 by default.
    pub passes: usize,
    /// Lengthens each push by this share, up to 1, of the smaller body's radius. At the default of 0 a crowd
    /// only creeps up on its answer; 0.01 takes far fewer passes.
    pub margin: f64,
}

impl Default for PushOptions {
    fn default() -> Self {
        Self { rule: PushRule::Least, passes: 1000, margin: 0.0 }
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
    /// The pairs that still overlap. It is empty exactly if the bodies have been parted.
    pub overlapping: Vec<[usize; 2]>,
}

/// Translates free bodies until none overlaps a free or fixed one, or the passes run out.
///
/// A pass finds every push from the same positions, and then moves each body by the sum of its own. On an
/// error the bodies stay as they were.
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
pub fn push_apart(bodies: &mut [Body<'_>], options: &PushOptions) -> Result<Pushed> {
    ensure!((0.0..=1.0).contains(&options.margin), "the margin must be from 0 to 1, not {}", options.margin);
    let (mut broad, mut moved) = (BroadPhase::default(), bodies.to_vec());
    let mut pushes = find_pushes(&mut broad, &moved, options)?;
    let (first, mut moves, mut passes) = (pushes.clone(), vec![Vector::zeros(); bodies.len()], 0);
    while passes < options.passes && pushes.iter().any(Push::is_overlap) {
        for (body, vector) in pushes.iter().flat_map(|push| push.pair.into_iter().zip(push.vectors)) {
            moves[body] += vector;
            moved[body].shape = moved[body].shape.shifted(&vector);
        }
        (pushes, passes) = (find_pushes(&mut broad, &moved, options)?, passes + 1);
    }
    bodies.copy_from_slice(&moved);
    let overlapping = pushes.iter().filter(|push| push.is_overlap()).map(|push| push.pair).collect();
    Ok(Pushed { pushes: first, moves, passes, overlapping })
}

fn find_pushes(broad: &mut BroadPhase, bodies: &[Body<'_>], options: &PushOptions) -> Result<Vec<Push>> {
    let can_push =
        |a, b| matches!((a, b), (Role::Free, Role::Free | Role::Fixed) | (Role::Fixed, Role::Free));
    let push = |&pair: &[usize; 2]| {
        let [a, b] = pair.map(|index| &bodies[index]);
        let (least, difference) =
            (least_push(&a.shape, &b.shape, pair)?, a.shape.center() - b.shape.center());
        let whole = match options.rule {
            PushRule::HalfDifference if least.amax() > 0.0 && difference.amax() > 0.0 => difference,
            _ => least,
        };
        let margin = options.margin * a.shape.radius().min(b.shape.radius());
        let whole = whole + whole.try_normalize(0.0).unwrap_or_default() * margin;
        let shares = match (a.role, b.role) {
            (Role::Fixed, _) => [0.0, -1.0],
            (_, Role::Fixed) => [1.0, 0.0],
            _ => [0.5, -0.5],
        };
        // Adding zero turns -0 into 0.
        Ok(Push { pair, vectors: shares.map(|share| (whole * share).add_scalar(0.0)) })
    };
    touching_where(broad, bodies, can_push)?.par_iter().map(push).collect::<Vec<_>>().into_iter().collect()
}

/// The move of `a` that ends its overlap with `b`.
fn least_push(a: &Shape<'_>, b: &Shape<'_>, pair: [usize; 2]) -> Result<Vector> {
    let (direction, depth) = match (a, b) {
        (Shape::Mesh(a), Shape::Mesh(b)) => return Ok(separate(*a, *b, &SeparateOptions::default())?.vector),
        (Shape::Sphere(first), Shape::Sphere(second)) => (first.center - second.center, -a.gap(b)),
        (Shape::Sphere(sphere), Shape::Mesh(posed)) => way_out(sphere, posed),
        (Shape::Mesh(posed), Shape::Sphere(sphere)) => {
            let (direction, depth) = way_out(sphere, posed);
            (-direction, depth)
        }
    };
    if depth <= a.touching_depth(b) {
        return Ok(Vector::zeros());
    }
    // Each pair with no direction gets its own, so that many bodies in one place fly out like a star.
    let any = || {
        let shift = [0, 1, 2].map(|axis| mix(3 * pair[0] as u64 + axis));
        Vector::from(quasi_random(pair[1] as u64, shift)).add_scalar(-0.5).normalize()
    };
    Ok(direction.try_normalize(0.0).unwrap_or_else(any) * depth)
}

/// The direction and length of the move that clears the nearest point of the surface.
fn way_out(sphere: &Sphere, Posed { mesh, pose }: &Posed<'_>) -> (Vector, f64) {
    let (center, solid) = (pose.unplace(&sphere.center), mesh.solid());
    let nearest = mesh.closest_point(&center);
    let (direction, depth) = if nearest.distance == 0.0 {
        let facing = f64::from(solid.facings[nearest.face]);
        (triangle::vector_area(&mesh.triangle(nearest.face)) * facing, sphere.radius)
    } else if mesh.contains(&center) {
        let exit = solid.closest_point(mesh, &center) - center;
        (exit, sphere.radius + exit.norm())
    } else {
        (center - nearest.point, sphere.radius - nearest.distance)
    };
    (pose.rotation() * direction, depth)
}
