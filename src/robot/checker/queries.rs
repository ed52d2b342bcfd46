//! What a checker can be asked.

use std::cell::Cell;

use super::assembly::{Frame, PerBody};
use super::encounter::Gap;
use super::path::Segment;
use super::skeleton::{Drive, WORLD};
use super::sweep::SegmentSweep;
use super::{Checker, Item, JointPath, RobotContact, RobotDistance};
use crate::continuous::SweepOptions;
use crate::error::ensure;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::geometry::unit;
use crate::robot::joints::axis_angle;
use crate::{Point, Pose, Result};

impl Checker {
    /// A pair that touches or overlaps in `pose`, or `None` if the pose is free.
    #[doc(alias = "check_collision")]
    pub fn collide(&self, pose: &[f64]) -> Result<Option<[Item; 2]>> {
        let mut frames = PerBody::new();
        self.place(pose, &mut frames)?;
        Ok(self.assembly.first_within(&frames, 0.0).map(|(pair, _)| pair))
    }

    /// Every such pair, in order.
    pub fn collisions(&self, pose: &[f64]) -> Result<Vec<[Item; 2]>> {
        let (mut frames, mut pairs) = (PerBody::new(), Vec::new());
        self.place(pose, &mut frames)?;
        self.assembly.find_at_rest(&frames, &Cell::new(0.0), |[a, b], shapes| {
            pairs.extend(shapes.meet(0.0).then_some([a.item, b.item]));
            false
        });
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
    }

    /// The least distance of any tested pair in `pose`; `None` if no pair is tested.
    pub fn distance(&self, pose: &[f64]) -> Result<Option<RobotDistance>> {
        let mut frames = PerBody::new();
        self.place(pose, &mut frames)?;
        if let Some((pair, shapes)) = self.assembly.first_within(&frames, 0.0) {
            return Ok(Some(RobotDistance {
                colliding: true,
                distance: 0.0,
                pair,
                points: shapes.gap().points,
            }));
        }
        Ok(self.assembly.nearest(&frames).map(|(pair, Gap { distance, points })| RobotDistance {
            colliding: false,
            distance: distance.max(f64::MIN_POSITIVE),
            pair,
            points,
        }))
    }

    /// Writes the gradient of `distance`, which was found for `pose`: a value for each joint, then for a moving
    /// base three by its position and three by a turn about the axes that the position is given in.
    ///
    /// It is that of the distance between the two witness points, so where two pairs or two features tie it is
    /// one of their gradients. In collision it is 0.
    pub fn gradient(&self, pose: &[f64], distance: &RobotDistance, gradient: &mut [f64]) -> Result<()> {
        let (mut frames, skeleton) = (PerBody::new(), &self.assembly.skeleton);
        self.place(pose, &mut frames)?;
        let (given, count) = (gradient.len(), self.width() - usize::from(skeleton.has_base));
        ensure!(given == count, "the gradient has {count} values, but there is room for {given}");
        let body = |item| match item {
            Item::Link(link) => skeleton.links.get(link).map(|mount| mount.0),
            Item::Object(object) => self.mounts.get(object).map(|mount| mount.0),
        };
        let [Some(a), Some(b)] = distance.pair.map(body) else {
            return Err(crate::Error::Invalid("the distance names an item that this checker lacks".into()));
        };
        gradient.fill(0.0);
        let [point, other] = distance.points;
        let Some(normal) = unit(&(point - other)).filter(|_| !distance.colliding) else { return Ok(()) };
        // A joint moves both witness points alike along the line between them, so one of them serves.
        skeleton.walk([a, b], |index, is_upward| {
            let (body, frame, normal) =
                (&skeleton.bodies[index], &frames[index].pose, if is_upward { normal } else { -normal });
            match &body.drive {
                Drive::Fixed => {}
                Drive::Joint { screw, coordinate, multiplier, .. } => {
                    let velocity = frame.rotation() * screw.velocity_at(&frame.unplace(&point));
                    gradient[*coordinate] += multiplier * normal.dot(&velocity);
                }
                Drive::Orientation => {
                    let moment = (point - Point::from(*frame.translation())).cross(&normal);
                    gradient[count - 3..]
                        .copy_from_slice(frames[body.parent].pose.rotation().tr_mul(&moment).as_slice());
                }
            }
        });
        Ok(())
    }

    /// The first contact along `path`, or `None` if it is proven that there is none.
    ///
    /// Never late: every tested pair keeps the clearance before the returned time, and one is within the
    /// tolerance of it then. A pass within the tolerance may be reported either way. The default tolerance is
    /// 10⁻⁵ m, or what rounding allows if that is more.
    #[doc(alias("time_of_impact", "ccd"))]
    pub fn sweep(&self, path: &JointPath<'_>, options: &SweepOptions) -> Result<Option<RobotContact>> {
        self.along(path, options, |sweep, index| {
            let impact = sweep.first_contact()?;
            let (Gap { distance, points }, pair) =
                (sweep.gap(&impact), impact.pieces.map(|piece| piece.item));
            let time = (index as f64 + impact.time) / path.segments() as f64;
            Some(RobotContact { time, pair, points, distance, tolerance: sweep.margins.tolerance })
        })
    }

    /// Whether it is proven that `path` keeps the clearance. If not, it comes within the tolerance of that. This
    /// is quicker than [`sweep`](Self::sweep) on a path that collides.
    #[doc(alias = "check_motion")]
    pub fn is_free(&self, path: &JointPath<'_>, options: &SweepOptions) -> Result<bool> {
        Ok(self.along(path, options, |sweep, _| (!sweep.proves_free()).then_some(()))?.is_none())
    }

    /// The pose on `path` at `time`. Before 0 and after 1 the robot stays at that end.
    pub fn pose_on(&self, path: &JointPath<'_>, time: f64) -> Result<Vec<f64>> {
        path.check(|pose| self.check(pose))?;
        let time = if time > 0.0 { time.min(1.0) * path.segments() as f64 } else { 0.0 };
        let (index, has_base) = ((time as usize).min(path.segments() - 1), self.assembly.skeleton.has_base);
        let (segment, time) = (path.segment(index, has_base), time - index as f64);
        let mut pose = Vec::from_iter((0..self.width()).map(|k| segment.coordinate(k, time).0));
        if has_base {
            let turned = segment.orientation * axis_angle(segment.turn.axis, segment.turn.angle * time);
            pose[self.width() - 4..].copy_from_slice(turned.coords.as_slice());
        }
        Ok(pose)
    }

    /// Each link's frame in the scene.
    #[doc(alias = "forward_kinematics")]
    pub fn link_poses(&self, pose: &[f64]) -> Result<Vec<Pose>> {
        self.poses_of(&self.assembly.skeleton.links, pose)
    }

    /// Each object's frame in the scene, for the viewer.
    #[doc(hidden)]
    pub fn object_poses(&self, pose: &[f64]) -> Result<Vec<Pose>> {
        self.poses_of(&self.mounts, pose)
    }

    fn poses_of(&self, mounts: &[(usize, Pose)], pose: &[f64]) -> Result<Vec<Pose>> {
        let mut frames = PerBody::new();
        self.place(pose, &mut frames)?;
        let placed =
            |&(body, own): &(usize, Pose)| if body == WORLD { own } else { frames[body].pose.compose(&own) };
        Ok(mounts.iter().map(placed).collect())
    }

    /// The first answer of `search` on a segment, which it is given with its index.
    fn along<T>(
        &self,
        path: &JointPath,
        options: &SweepOptions,
        search: impl Fn(SegmentSweep, usize) -> Option<T>,
    ) -> Result<Option<T>> {
        options.check()?;
        path.check(|pose| self.check(pose))?;
        for index in 0..path.segments() {
            let segment = path.segment(index, self.assembly.skeleton.has_base);
            let sweep = SegmentSweep::new(&self.assembly, &segment, [index, path.segments()], options)?;
            if let Some(found) = search(sweep, index) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn place(&self, pose: &[f64], frames: &mut PerBody<Frame>) -> Result<()> {
        self.check(pose)?;
        self.assembly.place::<false>(&Segment::new([pose; 2], self.assembly.skeleton.has_base), 0.0, frames);
        Ok(())
    }

    fn check(&self, pose: &[f64]) -> Result<()> {
        let (given, joints, has_base) =
            (pose.len(), self.assembly.skeleton.joints, self.assembly.skeleton.has_base);
        ensure!(
            given == self.width(),
            "the pose has {given} values, but the robot has {joints} moving joints{}",
            if has_base { ", and its base takes 7" } else { "" }
        );
        if let Some(index) = pose.iter().position(|value| value.is_nan() || value.abs() > MAX_COORDINATE) {
            let cause = format!(
                "value {index} of the pose is {:?}, not a number within ±{MAX_COORDINATE:e}",
                pose[index]
            );
            return Err(crate::Error::Invalid(cause));
        }
        if has_base { Pose::new(&pose[joints..]).map(|_| ()) } else { Ok(()) }
    }
}
