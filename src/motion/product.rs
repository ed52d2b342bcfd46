//! Products of screws: the motion of a robot's link, of a moon, or of a body that spins as it flies straight.
//!
//! A body A moves against a body B through a chain of frames. Each frame follows a screw Sᵢ in the next, at a
//! rate qᵢ' that may change. With the factors numbered from A outward, and wᵢ = qᵢ' ωᵢ, vᵢ = qᵢ' Sᵢ(x), a point x
//! has the velocity D(x) = Σ vᵢ. The twist D changes at the rate
//!
//! ```text
//! K(x) = Σ qᵢ'' Sᵢ(x) + Σ_{j < i} (wᵢ × vⱼ - wⱼ × vᵢ),
//! ```
//!
//! and a point of A has the acceleration Σ (qᵢ'' Sᵢ(x) + wᵢ × vᵢ) + 2 Σ_{j < i} wᵢ × vⱼ. One pass from A to B
//! bounds both by the lengths of their terms (compare Schwarzer, Saha and Latombe 2005). Only the screws between
//! the two bodies count.

use nalgebra::Isometry3;

use super::Screw;
use crate::{Point, Pose, Sphere, Vector};

/// The motion of a body A against a body B.
pub(crate) trait ScrewProduct {
    /// Leads `chain` from A's frame to B's, as they are at `time`.
    fn follow(&self, time: f64, chain: &mut Chain);
    /// A bound on the summed angular speeds of the factors, at all times.
    fn angular_speed(&self) -> f64;
}

/// How fast a screw is followed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rate {
    /// q' at the time in question.
    pub now: f64,
    /// Bounds on |q'| and |q''| at all times.
    pub speed: f64,
    pub acceleration: f64,
}

impl Rate {
    pub fn steady(rate: f64) -> Self {
        Self { now: rate, speed: rate.abs(), acceleration: 0.0 }
    }

    /// The rate at which the outer frame moves in the inner.
    pub fn reversed(self) -> Self {
        Self { now: -self.now, ..self }
    }
}

/// Bounds on the motion of some points of A, by the factors that have been added.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MotionBounds {
    pub speed: f64,
    pub angular_speed: f64,
    pub acceleration: f64,
    /// On |K| at those points.
    pub twist_change: f64,
    pub angular_acceleration: f64,
}

impl MotionBounds {
    /// Adds the next factor outward. At the rate 1 it turns by `angle`, and moves no point faster than `speed`.
    #[inline(always)]
    pub fn add(&mut self, angle: f64, speed: f64, rate: &Rate) {
        let (turning, moving, pushing) = (rate.speed * angle, rate.speed * speed, rate.acceleration * speed);
        self.acceleration += pushing + turning * (moving + 2.0 * self.speed);
        self.twist_change += pushing + turning * self.speed + self.angular_speed * moving;
        self.angular_acceleration += rate.acceleration * angle + turning * self.angular_speed;
        self.speed += moving;
        self.angular_speed += turning;
    }
}

/// A's pose and twist in one frame after another, with bounds for a ball that is fixed in A.
pub(crate) struct Chain {
    pose: Isometry3<f64>,
    /// The ball, its centre's velocity and the angular velocity, in the present frame.
    pub ball: Sphere,
    pub velocity: Vector,
    pub spin: Vector,
    /// The bounds hold for this long, both before and after the present time.
    horizon: f64,
    pub bounds: MotionBounds,
}

impl Chain {
    /// The whole of `product` at `time`, for a ball in A's frame.
    pub fn of(product: &(impl ScrewProduct + ?Sized), time: f64, horizon: f64, ball: Sphere) -> Self {
        let (velocity, spin, bounds) = (Vector::zeros(), Vector::zeros(), MotionBounds::default());
        let mut chain = Self { pose: Isometry3::identity(), ball, velocity, spin, horizon, bounds };
        product.follow(time, &mut chain);
        chain
    }

    /// Goes on to the frame in which the present one stands at `pose`.
    #[inline]
    pub fn enter(&mut self, pose: &Isometry3<f64>) {
        self.pose = pose * self.pose;
        self.ball.center = pose * self.ball.center;
        (self.velocity, self.spin) = (pose.rotation * self.velocity, pose.rotation * self.spin);
    }

    /// Adds a factor: all that came before follows `screw`, which is given in the present frame.
    #[inline]
    pub fn follow(&mut self, screw: &Screw, rate: Rate) {
        let velocity = screw.velocity_at(&self.ball.center);
        // A screw keeps the speed of the points that it carries, so only the factors before it change that.
        let reach = self.ball.radius + self.bounds.speed * self.horizon;
        self.bounds.add(screw.angle, velocity.norm() + screw.angle * reach, &rate);
        self.velocity += velocity * rate.now;
        self.spin += screw.angular_velocity() * rate.now;
    }

    pub fn pose(&self) -> Pose {
        Pose::unchecked(self.pose)
    }

    /// The twist D.
    pub fn twist(&self) -> Screw {
        Screw::unchecked(self.spin, self.ball.center, self.velocity)
    }
}

/// A translation by `velocity` in each unit of time.
pub(crate) fn translation(velocity: Vector) -> Screw {
    Screw { velocity, anchor: Point::origin(), ..Screw::STILL }
}
