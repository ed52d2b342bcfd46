//! Depenetration: translates bodies out of each other.
//!
//! Each pass makes the problem linear: `exits` turns the overlap of a pair into half-spaces for its relative move,
//! `memory` keeps those of earlier passes, and `solver` finds the least moves that lie in all of them.

mod exits;
mod memory;
mod solver;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::exits::Exit;
use self::memory::Memory;
use super::body::touching_where;
use super::{Body, BroadPhase, Role};
use crate::error::ensure;
use crate::geometry::tolerance::TOUCHING_DEPTH;
use crate::{Progress, Result, Vector};

/// How far two bodies that overlap are pushed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PushRule {
    /// All go by the least moves, in the sum of their squares, that their contacts ask for.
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
    /// Lengthens each push by this fraction, up to 1, of the smaller body's radius. The default is 0.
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
    /// The push on each, were they alone. Both are zero if the bodies only touch. The partner of a fixed body takes it all.
    pub vectors: [Vector; 2],
}

impl Push {
    fn new(&Exit { pair, vector: least, .. }: &Exit, bodies: &[Body<'_>], options: &PushOptions) -> Self {
        let [a, b] = pair.map(|index| &bodies[index]);
        let (difference, radius) =
            (a.shape.center() - b.shape.center(), a.shape.radius().min(b.shape.radius()));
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
        Self { pair, vectors: fractions.map(|fraction| (whole * fraction).add_scalar(0.0)) }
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
/// A pass finds the [contacts](crate::contact) of every pair from the same positions, and then the least moves
/// that end them all at once. On an error the bodies stay as they were.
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
    let (mut broad, mut moved, mut memory) = (BroadPhase::default(), bodies.to_vec(), Memory::default());
    let mut exits = find_exits(&mut broad, &moved, &memory)?;
    let pushes = |exits: &[Exit], bodies: &[Body]| {
        Vec::from_iter(exits.iter().map(|exit| Push::new(exit, bodies, options)))
    };
    let (first, mut moves, mut passes) = (pushes(&exits, &moved), vec![Vector::zeros(); bodies.len()], 0);
    while passes < options.passes && exits.iter().any(Exit::is_overlap) {
        options.progress.report("pushing apart", passes, options.passes)?;
        let steps = match options.rule {
            PushRule::Least => memory.steps(&exits, &moved, overshoot),
            PushRule::HalfDifference => combine(&pushes(&exits, &moved), &moved),
        };
        let mut has_moved = false;
        for (index, step) in steps.iter().enumerate() {
            let shape = moved[index].shape.shifted(step);
            has_moved |= shape.center() != moved[index].shape.center();
            (moved[index].shape, moves[index]) = (shape, moves[index] + step);
        }
        if !has_moved {
            break;
        }
        (exits, passes) = (find_exits(&mut broad, &moved, &memory)?, passes + 1);
    }
    bodies.copy_from_slice(&moved);
    let overlapping = exits.iter().filter(|exit| exit.is_overlap()).map(|exit| exit.pair).collect();
    Ok(Pushed { pushes: first, moves, passes, overlapping })
}

/// The way out for each pair that touches, in the order of the pairs.
fn find_exits(broad: &mut BroadPhase, bodies: &[Body<'_>], memory: &Memory) -> Result<Vec<Exit>> {
    let (is_passive, can_push) = (|role| role != Role::Free, |a, b| a != Role::Trigger && b != Role::Trigger);
    let exit =
        |&pair: &[usize; 2]| Exit::new(pair, pair.map(|index| &bodies[index].shape), memory.overlaps(pair));
    touching_where(broad, bodies, is_passive, can_push)?
        .par_iter()
        .map(exit)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

/// The sum of each body's pushes. A fixed body's is shortened by the earlier fixed ones' component along it, or a
/// ball on the corner of four tiles would rise four times too far.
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
