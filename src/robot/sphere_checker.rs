//! What a planner that knows only the spheres finds in a pose, beside what is true of the shapes.

use super::checker::ObjectShape;
use super::semantics::{LinkPair, all_pairs, pair};
use super::{Checker, Item, Robot};
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::{Point, Pose, Sphere};

/// A link's spheres, and one around them all.
pub(super) struct LinkSpheres {
    pub spheres: Vec<Sphere>,
    bounds: Sphere,
}

impl LinkSpheres {
    pub fn new(spheres: Vec<Sphere>) -> Self {
        let centers: Vec<Point> = spheres.iter().map(|sphere| sphere.center).collect();
        let center = Sphere::enclosing(&centers).map_or(Point::origin(), |around| around.center);
        let far_side = |sphere: &Sphere| (sphere.center - center).norm() + sphere.radius;
        Self { bounds: Sphere::new(center, spheres.iter().map(far_side).fold(0.0, f64::max)), spheres }
    }

    /// The gap between `ball` and the spheres, which is negative for an overlap, unless it exceeds `limit`.
    #[inline]
    pub fn gap_below(&self, ball: &Sphere, limit: f64) -> Option<f64> {
        let gap = |sphere: &Sphere, limit: f64| {
            let (radii, squared) =
                (sphere.radius + ball.radius, (sphere.center - ball.center).norm_squared());
            (radii + limit >= 0.0 && squared <= (radii + limit).powi(2)).then(|| squared.sqrt() - radii)
        };
        gap(&self.bounds, limit.max(0.0))?;
        self.spheres.iter().fold(None, |least, sphere| gap(sphere, least.unwrap_or(limit)).or(least))
    }
}

/// What a link passes.
pub(super) enum Neighbor {
    Link(usize),
    Obstacle(ObjectShape),
}

/// A link and something that it is tested against, as they stand in one pose.
pub(super) struct Passing {
    pub link: usize,
    pub neighbor: Neighbor,
    /// The link's frame in the neighbour's.
    pub pose: Pose,
}

impl Passing {
    /// The link, and the other one unless that is an obstacle.
    pub fn links(&self) -> (usize, Option<usize>) {
        (self.link, if let Neighbor::Link(other) = self.neighbor { Some(other) } else { None })
    }

    fn other(&self) -> Item {
        match &self.neighbor {
            Neighbor::Link(link) => Item::Link(*link),
            Neighbor::Obstacle(obstacle) => Item::Object(obstacle.object),
        }
    }

    /// The least gap between the two, with the spheres that `of_link` gives, unless it exceeds `limit`.
    pub fn gap_below<'a>(&self, of_link: impl Fn(usize) -> &'a LinkSpheres, limit: f64) -> Option<f64> {
        let gap = |sphere: &Sphere, limit: f64| {
            let ball = Sphere::new(self.pose.place(&sphere.center), sphere.radius);
            match &self.neighbor {
                Neighbor::Link(link) => of_link(*link).gap_below(&ball, limit),
                Neighbor::Obstacle(obstacle) => {
                    Some(obstacle.distance_below(&ball.center, limit + ball.radius)?.0 - ball.radius)
                }
            }
        };
        let own = of_link(self.link);
        gap(&own.bounds, limit.max(0.0))?;
        own.spheres.iter().fold(None, |least, sphere| gap(sphere, least.unwrap_or(limit)).or(least))
    }
}

/// A robot with spheres on its links, ready for many poses.
pub(super) struct SphereChecker<'a> {
    robot: &'a Robot,
    links: Vec<LinkSpheres>,
    /// For each link, a sphere around its shapes.
    shapes: Vec<Sphere>,
    /// For each link, and each after it, whether the two are tested.
    is_tested: Vec<Vec<bool>>,
}

impl<'a> SphereChecker<'a> {
    pub fn new(robot: &'a Robot, spheres: &[Vec<Sphere>]) -> Self {
        let around = |link: &super::Link| {
            let sphere = Sphere::enclosing(link.collision_mesh.as_ref()?.vertices())?;
            Some(Sphere::new(sphere.center, sphere.radius + FRAME_DRIFT * sphere.bounds().magnitude()))
        };
        let shapes = robot.links.iter().map(|link| around(link).unwrap_or(Sphere::new(Point::origin(), 0.0)));
        let takes_part =
            |&link: &usize| robot.links[link].collision_mesh.is_some() || !spheres[link].is_empty();
        let mut is_tested = vec![vec![false; spheres.len()]; spheres.len()];
        for [a, b] in all_pairs((0..spheres.len()).filter(takes_part)) {
            is_tested[a][b] = robot.reason_to_ignore([a, b]).is_none();
        }
        let links = spheres.iter().cloned().map(LinkSpheres::new).collect();
        Self { robot, links, shapes: shapes.collect(), is_tested }
    }

    pub fn link(&self, link: usize) -> &LinkSpheres {
        &self.links[link]
    }

    pub fn set_link(&mut self, link: usize, spheres: LinkSpheres) {
        self.links[link] = spheres;
    }

    /// The tested pairs whose `bounds` meet, in order, by a sweep along x.
    fn near_pairs(&self, bounds: &[Sphere]) -> Vec<LinkPair> {
        let mut starts = Vec::from_iter(bounds.iter().map(|sphere| sphere.center.x - sphere.radius).zip(0..));
        starts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut pairs = Vec::new();
        for (place, &(_, first)) in starts.iter().enumerate() {
            let end = bounds[first].center.x + bounds[first].radius;
            for &(_, second) in starts[place + 1..].iter().take_while(|(start, _)| *start <= end) {
                let [a, b] = pair(first, second);
                if meet(&bounds[a], &bounds[b]) && self.is_tested[a][b] {
                    pairs.push([a, b]);
                }
            }
        }
        pairs.sort_unstable();
        pairs
    }

    /// The robot at these joint values, which must be valid, alone or in the scene of a checker.
    pub fn at<'b>(&'b self, values: &'b [f64], scene: Option<&'b Checker>) -> Placed<'b> {
        let in_scene = scene.and_then(|scene| scene.link_poses(values).ok());
        let frames = in_scene.unwrap_or_else(|| self.robot.forward_kinematics(values));
        Placed { checker: self, values, scene, frames }
    }
}

/// A [`SphereChecker`] in one pose.
pub(super) struct Placed<'a> {
    checker: &'a SphereChecker<'a>,
    values: &'a [f64],
    scene: Option<&'a Checker>,
    frames: Vec<Pose>,
}

impl Placed<'_> {
    /// The pairs whose true shapes meet.
    pub fn collisions(&self) -> Vec<[Item; 2]> {
        match self.scene {
            Some(scene) => scene.collisions(self.values).unwrap_or_default(),
            None => self.colliding_links().map(|pair| pair.map(Item::Link)).collect(),
        }
    }

    /// Whether there is none.
    pub fn is_free(&self) -> bool {
        match self.scene {
            Some(scene) => matches!(scene.collide(self.values), Ok(None)),
            None => self.colliding_links().next().is_none(),
        }
    }

    /// The pairs with a link that meet when each link is its spheres.
    pub fn blocking(&self) -> Vec<[Item; 2]> {
        let meets = |passing: &Passing| passing.gap_below(|link| self.checker.link(link), 0.0).is_some();
        let mut passings = self.passings(|_| 0.0, |_| true);
        passings.retain(meets);
        let mut pairs =
            Vec::from_iter(passings.iter().map(|passing| [Item::Link(passing.link), passing.other()]));
        pairs.dedup();
        pairs
    }

    /// The pairs whose spheres may be within the `reach` of their links, if their [`Passing::links`] are `wanted`.
    pub fn passings(
        &self,
        reach: impl Fn(usize) -> f64,
        wanted: impl Fn((usize, Option<usize>)) -> bool,
    ) -> Vec<Passing> {
        let (links, frames) = (&self.checker.links, &self.frames);
        let bounds = self
            .placed(|link| Sphere::new(links[link].bounds.center, links[link].bounds.radius + reach(link)));
        let is_tested = |link: usize, other: Item| self.scene.is_none_or(|scene| scene.tests(link, other));
        let passing = |link: usize, neighbor, frame: &Pose| {
            let pose = Pose::unchecked(frame.isometry().inv_mul(frames[link].isometry()));
            Passing { link, neighbor, pose }
        };
        let mut near = self.checker.near_pairs(&bounds);
        near.retain(|&[a, b]| wanted((a, Some(b))) && is_tested(a, Item::Link(b)));
        let mut found =
            Vec::from_iter(near.into_iter().map(|[a, b]| passing(a, Neighbor::Link(b), &frames[b])));
        for (obstacle, frame) in self.scene.iter().flat_map(|scene| scene.obstacles(self.values)).flatten() {
            let around = Sphere::new(frame.place(&obstacle.bounds().center), obstacle.bounds().radius);
            let near = (0..links.len()).filter(|&link| meet(&bounds[link], &around));
            let near =
                near.filter(|&link| wanted((link, None)) && is_tested(link, Item::Object(obstacle.object)));
            found.extend(near.map(|link| passing(link, Neighbor::Obstacle(obstacle.clone()), &frame)));
        }
        found
    }

    fn colliding_links(&self) -> impl Iterator<Item = LinkPair> {
        let (SphereChecker { robot, shapes, .. }, frames) = (self.checker, &self.frames);
        let bounds = self.placed(|link| {
            Sphere::new(
                shapes[link].center,
                shapes[link].radius + FRAME_DRIFT * frames[link].translation().norm(),
            )
        });
        self.checker.near_pairs(&bounds).into_iter().filter(move |&pair| robot.shapes_meet(pair, frames))
    }

    /// A sphere of each link, moved with it.
    fn placed(&self, of_link: impl Fn(usize) -> Sphere) -> Vec<Sphere> {
        let placed = |(link, frame): (usize, &Pose)| {
            let sphere = of_link(link);
            Sphere::new(frame.place(&sphere.center), sphere.radius)
        };
        self.frames.iter().enumerate().map(placed).collect()
    }
}

#[inline]
fn meet(a: &Sphere, b: &Sphere) -> bool {
    (a.center - b.center).norm_squared() <= (a.radius + b.radius).powi(2)
}
