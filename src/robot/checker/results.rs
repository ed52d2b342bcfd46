//! What a checker answers.

use serde::Serialize;

use crate::Point;

/// Something that can collide. [`Checker::names`](super::Checker::names) names a pair. In one, a link or an
/// attached object comes before an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Item {
    /// One of the robot's [`links`](crate::robot::Robot::links).
    Link(usize),
    /// One of the scene's [`objects`](crate::robot::Scene::objects).
    Object(usize),
}

/// The nearest of the pairs that are tested.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RobotDistance {
    /// Whether the pair touches or overlaps.
    pub colliding: bool,
    /// The least distance. It is 0 only if they collide.
    pub distance: f64,
    /// What is nearest.
    pub pair: [Item; 2],
    /// The point of each that is nearest to the other, in the scene. If they collide, a point of both.
    #[doc(alias = "witness")]
    pub points: [Point; 2],
}

/// The first contact along a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RobotContact {
    /// The time, from 0 to 1, which is never late.
    #[doc(alias = "time_of_impact")]
    pub time: f64,
    /// What meets.
    pub pair: [Item; 2],
    /// The point of each that is then nearest to the other, in the scene.
    pub points: [Point; 2],
    /// The distance between those; 0 if the two collide.
    pub distance: f64,
    /// The tolerance that was used.
    pub tolerance: f64,
}
