use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Progress;
use crate::error::ensure;
use crate::pack::{Budget, PackOptions};
use crate::robot::names::of_link;
use crate::robot::{Robot, Scene, Task};

/// The most spheres that the search for a blocked fraction goes to for each link, if the user gives no limit.
const SPHERES_PER_LINK: usize = 40;

/// What [`pack`](super::pack) makes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RobotPackOptions {
    /// [`Budget::Spheres`] for the whole robot, 64 by default, or [`Budget::MaxProtrusion`] for each link.
    pub budget: Budget,
    /// The most spheres of some links, by name. They come out of the budget.
    pub link_spheres: BTreeMap<String, usize>,
    /// The shapes lie at least this far inside the spheres. If it is negative, they may stick out by
    /// at most that much.
    pub margin: f64,
    /// The margins of some links, by name, in place of `margin`.
    pub link_margins: BTreeMap<String, f64>,
    /// Whether to give up some tightness so that fewer poses are blocked. On by default.
    pub unblock: bool,
    /// Stops adding spheres once they block at most this fraction of the free poses, from 0 to 1, as
    /// [`measure`](crate::robot::measure) finds it by default with the same seed. The budget is then only a limit, so
    /// raise it: the command line allows 40 spheres a link. If the limit ends the search, the model has a warning.
    pub max_blocked: Option<f64>,
    /// The obstacles around the random poses and the named ones.
    #[serde(skip)]
    pub scene: Scene,
    /// Poses that the spheres should leave free, each in its task's scene.
    #[serde(skip)]
    pub keep_free: Vec<Task>,
    /// As for [`PackOptions`], but 3 by default.
    pub effort: u8,
    /// The seed of the search.
    pub seed: u64,
    /// Watches the work.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for RobotPackOptions {
    fn default() -> Self {
        let PackOptions { budget, margin, seed, progress, .. } = PackOptions::default();
        let (link_spheres, link_margins) = Default::default();
        Self {
            budget,
            link_spheres,
            margin,
            link_margins,
            unblock: true,
            max_blocked: None,
            scene: Scene::default(),
            keep_free: Vec::new(),
            effort: 3,
            seed,
            progress,
            _rest_default: (),
        }
    }
}

impl RobotPackOptions {
    /// Refuses what [`pack`](super::pack) would for any robot.
    pub fn check(&self) -> crate::Result<()> {
        ensure!(
            matches!(self.budget, Budget::Spheres(_) | Budget::MaxProtrusion(_)),
            "a robot's budget is a number of spheres or a greatest protrusion"
        );
        self.for_mesh(self.budget, self.margin).check()?;
        if let Some(fraction) = self.max_blocked {
            ensure!(
                (0.0..=1.0).contains(&fraction),
                "the blocked fraction must be from 0 to 1, not {fraction}"
            );
            ensure!(
                matches!(self.budget, Budget::Spheres(_)),
                "a blocked fraction cannot go with a greatest protrusion"
            );
        }
        ensure!(
            self.unblock || self.max_blocked.is_none() && self.keep_free.is_empty(),
            "poses cannot be kept free while unblocking is off"
        );
        let counts = self.link_spheres.iter().map(|(link, &count)| (link, Budget::Spheres(count), 0.0));
        let margins = self.link_margins.iter().map(|(link, &margin)| {
            (link, self.link_spheres.get(link).map_or(self.budget, |&count| Budget::Spheres(count)), margin)
        });
        counts.chain(margins).try_for_each(|(link, budget, margin)| {
            self.for_mesh(budget, margin).check().map_err(|error| of_link(link, error))
        })
    }

    /// The budget that goes with `max_blocked` in the command line and in Python, unless one is given.
    #[doc(hidden)]
    pub fn default_limit(&self, robot: &Robot) -> Budget {
        let by_links = SPHERES_PER_LINK * robot.links_to_cover().count().max(1);
        Budget::Spheres(self.link_spheres.values().fold(by_links, |sum, &count| sum.saturating_add(count)))
    }

    pub(super) fn for_mesh(&self, budget: Budget, margin: f64) -> PackOptions {
        let (effort, seed, progress) = (self.effort, self.seed, self.progress.clone());
        PackOptions { budget, margin, effort, seed, progress, ..PackOptions::default() }
    }
}
