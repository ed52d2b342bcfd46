//! The ways to find the pairs of a frame.

use osculate::world::BroadPhase;
use osculate_experiments::Result;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use serde::Serialize;

use crate::scene::Battle;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(into = "&str")]
pub enum Method {
    Grid,
    AllPairs,
    /// Moves the leaves and refits. The tree decays, so this suits a short run only.
    ParryRefit,
    /// Also improves a part of the tree in each frame.
    ParryOptimize,
    ParryRebuild,
}

impl Method {
    pub const PARRY: [Self; 3] = [Self::ParryRefit, Self::ParryOptimize, Self::ParryRebuild];
}

impl From<Method> for &str {
    fn from(method: Method) -> Self {
        match method {
            Method::Grid => "grid",
            Method::AllPairs => "all pairs",
            Method::ParryRefit => "parry refit",
            Method::ParryOptimize => "parry optimize",
            Method::ParryRebuild => "parry rebuild",
        }
    }
}

/// A method, and what it keeps between frames.
pub struct Finder {
    method: Method,
    grid: BroadPhase,
    tree: Bvh,
    workspace: BvhWorkspace,
    pairs: Vec<[usize; 2]>,
}

fn leaves(battle: &Battle) -> impl Iterator<Item = (usize, Aabb)> {
    battle.boxes.iter().map(|bounds| Aabb::new(bounds.min.into(), bounds.max.into())).enumerate()
}

impl Finder {
    pub fn new(method: Method, battle: &Battle) -> Self {
        let tree = match Method::PARRY.contains(&method) {
            true => Bvh::from_iter(BvhBuildStrategy::Binned, leaves(battle)),
            false => Bvh::new(),
        };
        Self {
            method,
            grid: BroadPhase::default(),
            tree,
            workspace: BvhWorkspace::default(),
            pairs: Vec::new(),
        }
    }

    /// In any order, with the lower index first.
    pub fn pairs(&mut self, battle: &Battle) -> Result<&[[usize; 2]]> {
        let (Battle { boxes, groups, .. }, Self { method, tree, workspace, pairs, .. }) =
            (battle, &mut *self);
        pairs.clear();
        match method {
            Method::Grid => return Ok(self.grid.pairs(boxes, groups)?),
            Method::AllPairs => {
                for (b, bounds) in boxes.iter().enumerate() {
                    let hit = |&a: &usize| bounds.overlaps(&boxes[a]) && groups[a].meets(groups[b]);
                    pairs.extend((0..b).filter(hit).map(|a| [a, b]));
                }
            }
            _ => {
                for (index, leaf) in leaves(battle) {
                    tree.insert_or_update_partially(leaf, index as u32, 0.0);
                }
                if *method == Method::ParryRebuild {
                    tree.rebuild(workspace, BvhBuildStrategy::Binned);
                } else {
                    tree.refit(workspace);
                }
                if *method == Method::ParryOptimize {
                    tree.optimize_incremental(workspace);
                }
                tree.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| {
                    let [a, b] = [a.min(b) as usize, a.max(b) as usize];
                    if groups[a].meets(groups[b]) {
                        pairs.push([a, b]);
                    }
                });
            }
        }
        Ok(&self.pairs)
    }
}
