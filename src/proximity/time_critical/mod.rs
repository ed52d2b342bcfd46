//! Detection that can stop at any moment with a safe answer (Hubbard 1996).

mod covered;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

pub use covered::CoveredMesh;
use serde::Serialize;

use crate::bvh::oriented::Pending;
use crate::mesh::{OverlapQuery, Posed};
use crate::{Pose, Sphere};

/// The clock is read once in this many tests.
const TESTS_PER_TICK: u64 = 32;

/// What one call of [`Detection::refine`] may spend. The default has no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowance {
    /// Tests of two spheres, or steps of the exact query that follows the last level.
    pub tests: Option<u64>,
    /// Time on the clock. It is overrun by at most 32 tests.
    pub time_limit: Option<Duration>,
    #[doc(hidden)]
    pub _rest_default: (),
}

/// What is known so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The meshes do not collide. This is certain.
    Apart,
    /// They collide. This is certain.
    Colliding,
    /// Their spheres overlap at [`Detection::contacts`], and the allowance ran out.
    Undecided,
}

/// A sphere of each body that overlap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SphereContact {
    /// A's sphere and B's, placed.
    pub spheres: [Sphere; 2],
    /// Their levels in the trees. `None` is a sphere around the whole mesh, which comes before level 0.
    pub levels: [Option<usize>; 2],
}

/// A collision test in progress. It refines pairs of spheres breadth first, and ends in the answer of
/// [`collide`](super::collide()).
///
/// ```
/// use osculate::pack::{Budget, PackOptions, pack};
/// use osculate::proximity::{Allowance, CoveredMesh, Detection, Verdict};
/// use osculate::{Pose, shapes};
///
/// let mesh = shapes::builtin("box")?;
/// let budget = Budget::Tree { branch: 4, depth: 1 };
/// let body = CoveredMesh::new(&mesh, &pack(&mesh, &PackOptions { budget, ..Default::default() })?)?;
/// let mut detection = Detection::new(&body, "0,1.01,0".parse()?, &body, Pose::identity());
/// assert_eq!(detection.refine(&Allowance { tests: Some(3), ..Default::default() }), Verdict::Undecided);
/// assert_eq!(detection.refine(&Allowance::default()), Verdict::Apart);
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Detection<'a> {
    trees: [&'a CoveredMesh<'a>; 2],
    bodies: [Posed<'a>; 2],
    /// What rounding may take from the reach of two spheres.
    slack: f64,
    /// Overlapping pairs, the coarsest first.
    queue: VecDeque<[u32; 2]>,
    /// How many children of the first pair are tested.
    children_done: u32,
    exact: Pending,
    verdict: Verdict,
    tests: u64,
}

impl<'a> Detection<'a> {
    /// Tests whether one body lies in the other, which spheres on a surface cannot tell, and whether the
    /// spheres around the two overlap.
    pub fn new(a: &'a CoveredMesh<'a>, pose_a: Pose, b: &'a CoveredMesh<'a>, pose_b: Pose) -> Self {
        let bodies = [a.mesh().at(pose_a), b.mesh().at(pose_b)];
        let mut detection = Self {
            trees: [a, b],
            bodies,
            slack: a.drift() + b.drift() + bodies[0].drift() + bodies[1].drift(),
            queue: VecDeque::new(),
            children_done: 0,
            exact: Pending::new(),
            verdict: Verdict::Apart,
            tests: 0,
        };
        if detection.overlap(&detection.sphere(0, 0), &detection.sphere(1, 0)) {
            let is_enclosed = bodies[0].enclosed_vertex(&bodies[1]).is_some();
            detection.verdict = if is_enclosed { Verdict::Colliding } else { Verdict::Undecided };
            detection.queue.push_back([0, 0]);
        }
        detection
    }

    /// Goes on until the answer is certain or the allowance runs out. It can be called again.
    pub fn refine(&mut self, allowance: &Allowance) -> Verdict {
        let deadline = allowance.time_limit.and_then(|time| Instant::now().checked_add(time));
        let mut left = allowance.tests.unwrap_or(u64::MAX);
        while self.verdict == Verdict::Undecided
            && left > 0
            && deadline.is_none_or(|end| Instant::now() < end)
        {
            let spent = self.step(left.min(TESTS_PER_TICK));
            (self.tests, left) = (self.tests + spent, left - spent);
        }
        self.verdict
    }

    /// How many tests all calls have spent.
    pub fn tests(&self) -> u64 {
        self.tests
    }

    /// The overlapping spheres at the depth reached. Every point where the surfaces meet lies in both
    /// spheres of one of them.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = SphereContact> + '_ {
        self.queue.iter().map(|pair| SphereContact {
            spheres: [0, 1].map(|body| self.sphere(body, pair[body])),
            levels: [0, 1].map(|body| self.trees[body].level(pair[body])),
        })
    }

    /// Spends at most `allowed` tests, and says how many.
    fn step(&mut self, allowed: u64) -> u64 {
        let mut spent = 0;
        while spent < allowed {
            let Some(&pair) = self.queue.front() else { break };
            let Some(body) = self.body_to_refine(pair) else {
                spent += self.step_exact(allowed - spent);
                break;
            };
            let (children, other) =
                (self.trees[body].node(pair[body]).children.clone(), self.sphere(1 - body, pair[1 - body]));
            for child in children.clone().skip(self.children_done as usize).take((allowed - spent) as usize) {
                if self.overlap(&self.sphere(body, child), &other) {
                    self.queue.push_back(if body == 0 { [child, pair[1]] } else { [pair[0], child] });
                }
                (self.children_done, spent) = (self.children_done + 1, spent + 1);
            }
            if self.children_done as usize == children.len() {
                self.children_done = 0;
                self.queue.pop_front();
            }
        }
        if self.queue.is_empty() {
            self.verdict = Verdict::Apart;
        }
        spent
    }

    /// The same for the exact query, once the leaves are reached.
    fn step_exact(&mut self, allowed: u64) -> u64 {
        let [a, b] = &self.bodies;
        let mut intersect = |faces| a.faces_intersect(b, faces);
        let mut query = OverlapQuery::new([a, b], &mut intersect);
        query.steps = allowed;
        if query.resume(&mut self.exact).is_some() {
            self.verdict = Verdict::Colliding;
        } else if self.exact.is_empty() {
            self.queue.clear();
        }
        allowed - query.steps
    }

    /// The body whose level has the larger spheres, of those that have a next level. It depends on the
    /// levels alone, so all pairs reach the leaves in the same pass.
    fn body_to_refine(&self, pair: [u32; 2]) -> Option<usize> {
        let [a, b] = [0, 1].map(|body| self.trees[body].coarseness(pair[body]));
        a.or(b).map(|_| usize::from(b > a))
    }

    #[inline]
    fn sphere(&self, body: usize, node: u32) -> Sphere {
        let sphere = &self.trees[body].node(node).sphere;
        Sphere::new(self.bodies[body].pose.place(&sphere.center), sphere.radius)
    }

    #[inline]
    fn overlap(&self, first: &Sphere, second: &Sphere) -> bool {
        Sphere::new(first.center, first.radius + second.radius + self.slack).contains(&second.center)
    }
}
