//! A planner's own rules for self-collision, beside the robot's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::semantics::all_pairs;
use super::{Robot, names};
use crate::Sphere;

/// How a cuRobo file has its links tested against each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PlannerRules {
    pub ignored: Vec<[String; 2]>,
    /// What is added to a link's radii.
    pub padding: BTreeMap<String, f64>,
}

impl PlannerRules {
    /// How they differ from the rules of the reports, if they do.
    pub fn warning(&self, robot: &Robot, spheres: &[Vec<Sphere>]) -> Option<String> {
        let links = (0..spheres.len()).filter(|&link| !spheres[link].is_empty());
        let pairs = |is_ignored_there: bool| {
            let differing = all_pairs(links.clone()).into_iter().filter_map(|pair| {
                let [a, b] = pair.map(|link| robot.links[link].name());
                let is_listed = self.ignored.iter().any(|listed| *listed == [a, b] || *listed == [b, a]);
                let differs = is_listed != robot.reason_to_ignore(pair).is_some();
                (differs && is_listed == is_ignored_there).then(|| format!("{a}/{b}"))
            });
            names::listed(Vec::from_iter(differing).iter().map(String::as_str))
        };
        let padded = |sign: f64| {
            let is_padded = |name: &&str| self.padding.get(*name).is_some_and(|padding| padding * sign > 0.0);
            names::listed(links.clone().map(|link| robot.links[link].name()).filter(is_padded))
        };
        let ways = [
            ("ignores", pairs(true)),
            ("shrinks", padded(-1.0)),
            ("tests", pairs(false)),
            ("pads", padded(1.0)),
        ];
        let ways =
            Vec::from_iter(ways.into_iter().filter_map(|(verb, names)| Some(format!("{verb} {}", names?))));
        (!ways.is_empty()).then(|| {
            format!(
                "cuRobo will block other poses than those reported, since its file also {}",
                ways.join("; ")
            )
        })
    }
}
