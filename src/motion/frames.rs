//! Frames that move within other frames.

use std::ops::Range;

use nalgebra::Isometry3;

use super::Screw;
use super::product::{Chain, Rate, ScrewProduct};
use crate::error::ensure;
use crate::{Point, Pose, Result, Sphere, Vector};

/// Names a frame of the [`FrameTree`] that made it, and means nothing in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame(usize);

impl Frame {
    /// The frame that holds all others, and never moves.
    pub const WORLD: Self = Self(0);
}

/// A transform hierarchy. Each frame follows a screw in its parent, for all time.
///
/// ```
/// use osculate::motion::{Frame, FrameTree, Screw};
/// use osculate::{Point, Vector};
///
/// let orbit = Screw::about(&Vector::z(), &Point::origin(), std::f64::consts::PI, 0.0)?;
/// let mut frames = FrameTree::default();
/// let planet = frames.add(Frame::WORLD, "10,0,0".parse()?, orbit)?;
/// let moon = frames.add(planet, "1,0,0".parse()?, orbit)?;
/// let place = *frames.pose_in(Frame::WORLD, moon, 1.0)?.translation();
/// assert!((place - Vector::new(-9.0, 0.0, 0.0)).norm() < 1e-12);
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameTree {
    /// Frame k has link k − 1, and comes after its parent.
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Link {
    parent: Frame,
    start: Pose,
    screw: Screw,
}

impl FrameTree {
    /// Adds a frame that is at `start` at time 0, and makes `screw` once in each unit of time. Both are
    /// in the coordinates of `parent`.
    pub fn add(&mut self, parent: Frame, start: Pose, screw: Screw) -> Result<Frame> {
        self.check(parent)?;
        self.links.push(Link { parent, start, screw });
        Ok(Frame(self.links.len()))
    }

    /// The pose of `frame` at `time`, as seen from `observer`. Motion that the two share plays no part,
    /// and so costs no digits.
    pub fn pose_in(&self, observer: Frame, frame: Frame, time: f64) -> Result<Pose> {
        ensure!(time.is_finite(), "the time must be finite, not {time}");
        Pose::try_from(self.relative_pose(observer, frame, self.common_ancestor(observer, frame)?, time))
    }

    /// The same, given the two frames' common ancestor, and unchecked.
    fn relative_pose(&self, observer: Frame, frame: Frame, base: Frame, time: f64) -> Isometry3<f64> {
        let [seeing, seen] = [observer, frame].map(|end| {
            let poses = self.chain(end, base).map(|link| *link.screw.carry(&link.start, time).isometry());
            poses.fold(Isometry3::identity(), |inner, outer| outer * inner)
        });
        seeing.inv_mul(&seen)
    }

    /// The velocity in the world, at `time`, of the point that has the coordinates `point` in `frame`.
    pub fn velocity(&self, frame: Frame, point: &Point, time: f64) -> Result<Vector> {
        self.pose_in(Frame::WORLD, frame, time)?;
        let (mut point, mut velocity) = (*point, Vector::zeros());
        for link in self.chain(frame, Frame::WORLD) {
            let pose = link.screw.carry(&link.start, time);
            point = pose.place(&point);
            velocity = pose.rotation() * velocity + link.screw.velocity_at(&point);
        }
        Ok(velocity)
    }

    /// The innermost frame that holds both.
    pub(crate) fn common_ancestor(&self, mut a: Frame, mut b: Frame) -> Result<Frame> {
        self.check(a).and(self.check(b))?;
        while a != b {
            let later = if a.0 > b.0 { &mut a } else { &mut b };
            *later = self.links[later.0 - 1].parent;
        }
        Ok(a)
    }

    /// A bound on the speed, in the ancestor `base`, of the points of `ball` in `frame` during `times`.
    /// Then a bound on the coordinates that they have in any frame on the way.
    pub(crate) fn speed_and_reach(
        &self,
        frame: Frame,
        base: Frame,
        mut ball: Sphere,
        times: &Range<f64>,
    ) -> (f64, f64) {
        let (middle, half) = (times.start.midpoint(times.end), 0.5 * (times.end - times.start));
        let (mut speed, mut reach) = (0.0, ball.bounds().magnitude());
        for Link { start, screw, .. } in self.chain(frame, base) {
            // A screw carries a point at a constant speed, and at a constant distance from its axis.
            let center = screw.carry(start, middle).place(&ball.center);
            let velocity = screw.velocity_at(&center);
            speed += velocity.norm() + screw.angle * ball.radius;
            let along_path = Sphere::new(center, ball.radius + velocity.norm() * half);
            let about_axis = screw.axis_point(&center).map(|foot| {
                Sphere::new(
                    foot,
                    ball.radius + (center - foot).norm() + velocity.dot(&screw.axis).abs() * half,
                )
            });
            ball = about_axis.filter(|about| about.radius < along_path.radius).unwrap_or(along_path);
            reach = reach.max(ball.bounds().magnitude()).max(start.translation().amax());
        }
        (speed, reach)
    }

    /// The motion of one body against another, each at a pose in its frame. `base` is their common ancestor.
    pub(crate) fn product(&self, [a, b]: [(Frame, Pose); 2], base: Frame) -> NestedScrews<'_> {
        NestedScrews { poses: [a.1, b.1], links: [a.0, b.0].map(|frame| self.chain(frame, base).collect()) }
    }

    /// The links from `frame` out to its ancestor `base`.
    fn chain(&self, mut frame: Frame, base: Frame) -> impl Iterator<Item = &Link> {
        std::iter::from_fn(move || {
            let link = (frame != base).then(|| &self.links[frame.0 - 1])?;
            frame = link.parent;
            Some(link)
        })
    }

    fn check(&self, frame: Frame) -> Result<()> {
        ensure!(frame.0 <= self.links.len(), "this hierarchy has no frame {}", frame.0);
        Ok(())
    }
}

/// The screws between two bodies in a [`FrameTree`].
pub(crate) struct NestedScrews<'a> {
    poses: [Pose; 2],
    /// For each body, the links from its frame out to the common ancestor.
    links: [Vec<&'a Link>; 2],
}

impl NestedScrews<'_> {
    pub fn factors(&self) -> usize {
        self.links[0].len() + self.links[1].len()
    }
}

impl ScrewProduct for NestedScrews<'_> {
    fn follow(&self, time: f64, chain: &mut Chain) {
        chain.enter(self.poses[0].isometry());
        for Link { start, screw, .. } in &self.links[0] {
            chain.enter(screw.carry(start, time).isometry());
            chain.follow(screw, Rate::steady(1.0));
        }
        for Link { start, screw, .. } in self.links[1].iter().rev() {
            chain.follow(screw, Rate::steady(-1.0));
            chain.enter(&screw.carry(start, time).isometry().inverse());
        }
        chain.enter(&self.poses[1].isometry().inverse());
    }

    fn angular_speed(&self) -> f64 {
        self.links.iter().flatten().map(|link| link.screw.angle).sum()
    }
}
