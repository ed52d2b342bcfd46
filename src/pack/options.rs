use serde::{Deserialize, Serialize};

use super::Method;
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Progress, Result, Sphere};

/// The most spheres that a flat budget, or one sphere's children, may number.
pub const MAX_SPHERES: usize = 10_000_000;

/// The most spheres on one level by [`Method::Tight`], [`Method::Medial`] or [`Method::Inner`].
pub const MAX_FITTED: usize = 300_000;

/// The most levels below a root.
pub const MAX_DEPTH: usize = 32;

/// The highest effort.
pub const MAX_EFFORT: u8 = 9;

/// How many spheres to make, and in what shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Budget {
    /// One level of at most this many spheres.
    Spheres(usize),
    /// A root and levels below it. A leaf that ends early repeats on the deeper levels.
    Tree {
        /// The most children of one sphere.
        branch: usize,
        /// The number of levels below the root.
        depth: usize,
    },
    /// A tree whose last level has the smallest sphere of each triangle. Only for [`Method::Cluster`].
    FullTree {
        /// The most children of one sphere.
        branch: usize,
    },
    /// One level of few spheres, none farther than this from the mesh, the margin included.
    #[doc(alias = "Hausdorff distance")]
    MaxProtrusion(f64),
}

impl Budget {
    /// The most children of one sphere, unless the user says.
    pub const DEFAULT_BRANCH: usize = 8;

    /// A tree that is as deep as 512 leaves allow.
    pub fn tree(branch: usize) -> Self {
        Self::Tree { branch, depth: 512usize.checked_ilog(branch).unwrap_or(0).max(1) as usize }
    }

    /// The method to use unless the user names one.
    pub fn default_method(self) -> Method {
        if matches!(self, Self::FullTree { .. }) { Method::Cluster } else { Method::default() }
    }

    /// The most spheres on a level, where that is fixed beforehand.
    pub(crate) fn count(self) -> usize {
        match self {
            Self::Spheres(count) => count,
            Self::Tree { branch, depth } => branch.saturating_pow(depth as u32),
            Self::FullTree { .. } | Self::MaxProtrusion(_) => MAX_FITTED,
        }
    }
}

/// What [`pack`](super::pack) makes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PackOptions {
    /// The method.
    pub method: Method,
    /// The number of spheres, or the tree's shape. 64 spheres by default.
    pub budget: Budget,
    /// The surface lies at least this far inside the spheres. If it is negative, the surface may stick
    /// out by at most that much.
    pub margin: f64,
    /// From 1 to [`MAX_EFFORT`]; 4 by default. For [`Method::Tight`] each step about doubles the time.
    pub effort: u8,
    /// The seed, for the randomised methods.
    pub seed: u64,
    /// Spheres to start from, ours or anyone's, in place of one around the mesh. They need not cover, and may be
    /// more or fewer than the budget. Only for [`Method::Tight`] and one level.
    #[serde(skip)]
    pub start: Vec<Sphere>,
    /// After this many seconds [`Method::Tight`] stops searching, and proves the best cover that it has. That
    /// may have fewer spheres than the budget, and may protrude beyond a [`Budget::MaxProtrusion`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<f64>,
    /// Watches the work.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for PackOptions {
    fn default() -> Self {
        Self {
            method: Method::default(),
            budget: Budget::Spheres(64),
            margin: 0.0,
            effort: 4,
            seed: 1,
            start: Vec::new(),
            time_limit: None,
            progress: Progress::default(),
            _rest_default: (),
        }
    }
}

impl PackOptions {
    /// Refuses what [`pack`](super::pack) would for any mesh, so that a caller can fail before other
    /// long work.
    pub fn check(&self) -> Result<()> {
        let Self { method, margin, effort, .. } = *self;
        ensure!(
            (1..=MAX_EFFORT).contains(&effort),
            "the effort must be from 1 to {MAX_EFFORT}, not {effort}"
        );
        ensure!(margin.abs() <= MAX_COORDINATE, "the margin must be a number within ±{MAX_COORDINATE:e}");
        ensure!(margin == 0.0 || method.covers_surface(), "`{method}` covers nothing, so it takes no margin");
        self.check_budget()?;
        if let Some(seconds) = self.time_limit {
            ensure!(seconds >= 0.0, "the time limit must be 0 or more seconds, not {seconds}");
            ensure!(method == Method::Tight, "only `tight` takes a time limit");
        }
        if !self.start.is_empty() {
            crate::spheres::check_spheres(&self.start)?;
            ensure!(method == Method::Tight, "only `tight` starts from given spheres");
            ensure!(!matches!(self.budget, Budget::Tree { .. }), "given spheres start one level, not a tree");
            ensure!(self.start.len() <= MAX_FITTED, "there are over {MAX_FITTED} spheres to start from");
        }
        ensure!(
            matches!(method, Method::Cluster | Method::Octree) || self.budget.count() <= MAX_FITTED,
            "`{method}` makes at most {MAX_FITTED} spheres on a level; `cluster` and `octree` make more"
        );
        Ok(())
    }

    fn check_budget(&self) -> Result<()> {
        let (branch, depth) = match self.budget {
            Budget::Spheres(count) => {
                ensure!(
                    (1..=MAX_SPHERES).contains(&count),
                    "the number of spheres must be from 1 to {MAX_SPHERES}, not {count}"
                );
                return Ok(());
            }
            Budget::MaxProtrusion(limit) => {
                ensure!(self.method.covers_surface(), "`{}` never protrudes: give it a budget", self.method);
                ensure!(
                    limit > self.margin.max(0.0) && limit <= MAX_COORDINATE,
                    "the greatest protrusion must be a positive number above the margin, not {limit}"
                );
                return Ok(());
            }
            Budget::Tree { branch, depth } => (branch, depth),
            Budget::FullTree { branch } => {
                ensure!(self.method == Method::Cluster, "only `cluster` makes a tree down to the triangles");
                (branch, 0)
            }
        };
        ensure!(
            (2..=MAX_SPHERES).contains(&branch),
            "the branching must be from 2 to {MAX_SPHERES}, not {branch}"
        );
        ensure!(depth <= MAX_DEPTH, "the depth must be at most {MAX_DEPTH}, not {depth}");
        Ok(())
    }
}
