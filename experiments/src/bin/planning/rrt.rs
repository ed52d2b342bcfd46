//! RRT-Connect (Kuffner and LaValle 2000), with a plain search for the nearest node.

use rand::{Rng, RngExt};

use crate::validator::Validator;
use osculate_experiments::Result;

/// The longest edge, in radians.
const RANGE: f64 = 1.0;

/// A path through joint space, as its poses.
pub type Path = Vec<Vec<f64>>;

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

/// The pose at `fraction` of the way from `a` to `b`.
pub fn between<'a>(a: &'a [f64], b: &'a [f64], fraction: f64) -> impl Iterator<Item = f64> + 'a {
    a.iter().zip(b).map(move |(a, b)| a + (b - a) * fraction)
}

/// A uniform sample of a problem's own `limits`, which hold still the joints that it does not plan for.
pub fn random_pose(limits: &[[f64; 2]], rng: &mut impl Rng) -> Vec<f64> {
    limits.iter().map(|[low, high]| low + (high - low) * rng.random::<f64>()).collect()
}

/// Poses, each with the index of its parent. The root is its own.
struct Tree(Vec<(Vec<f64>, usize)>);

impl Tree {
    fn nearest(&self, target: &[f64]) -> usize {
        let distances = self.0.iter().map(|(pose, _)| distance(pose, target)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(node, _)| node)
    }

    /// Adds one edge from `node` towards `target` if it is valid, and gives the new node.
    fn extend(&mut self, node: usize, target: &[f64], validator: &Validator) -> Result<Option<usize>> {
        let from = &self.0[node].0;
        let length = distance(from, target);
        let to =
            if length <= RANGE { target.to_vec() } else { between(from, target, RANGE / length).collect() };
        if !validator.allows_edge(from, &to)? {
            return Ok(None);
        }
        self.0.push((to, node));
        Ok(Some(self.0.len() - 1))
    }

    /// Extends until `target` is a node, or the way is blocked.
    fn connect(&mut self, target: &[f64], validator: &Validator) -> Result<Option<usize>> {
        let mut node = self.nearest(target);
        while self.0[node].0 != target {
            let Some(next) = self.extend(node, target, validator)? else { return Ok(None) };
            node = next;
        }
        Ok(Some(node))
    }

    fn to_root(&self, node: usize) -> Path {
        let nodes = std::iter::successors(Some(node), |&node| (node != 0).then(|| self.0[node].1));
        nodes.map(|node| self.0[node].0.clone()).collect()
    }
}

/// A path between two `ends` that `validator` allows, if one is found in so many `samples`. The smaller tree
/// grows towards each sample, and the other then tries to reach it.
pub fn plan(
    ends: &[Vec<f64>; 2],
    limits: &[[f64; 2]],
    validator: &Validator,
    samples: usize,
    rng: &mut impl Rng,
) -> Result<Option<Path>> {
    if validator.allows_edge(&ends[0], &ends[1])? {
        return Ok(Some(ends.to_vec()));
    }
    let mut trees = ends.clone().map(|root| Tree(vec![(root, 0)]));
    for _ in 0..samples {
        let (sample, smaller) = (random_pose(limits, rng), usize::from(trees[1].0.len() < trees[0].0.len()));
        let nearest = trees[smaller].nearest(&sample);
        let Some(new) = trees[smaller].extend(nearest, &sample, validator)? else { continue };
        let target = trees[smaller].0[new].0.clone();
        if let Some(reached) = trees[1 - smaller].connect(&target, validator)? {
            let [first, second] = if smaller == 0 { [new, reached] } else { [reached, new] };
            let back = trees[0].to_root(first).into_iter().rev();
            return Ok(Some(back.chain(trees[1].to_root(second).into_iter().skip(1)).collect()));
        }
    }
    Ok(None)
}
