//! An orbiting camera, in the input's coordinates and in `f64`.

use std::f64::consts::FRAC_PI_2;

use osculate::geometry::tolerance::MAX_COORDINATE;
use osculate::nalgebra::{Matrix3, Vector2};
use osculate::{Point, Sphere, Vector};
use serde::{Deserialize, Serialize};

/// The tangent of half the vertical field of view. A long lens keeps spheres round at the edges.
pub(crate) const LENS: f64 = 0.2;
/// The fraction of the picture's width or height that a framed scene fills.
const FILL: f64 = 0.94;
/// The distances that a camera may have: room for any mesh, with squares that stay finite.
const DISTANCES: std::ops::RangeInclusive<f64> = 1e-150..=1e6 * MAX_COORDINATE;

/// A coordinate axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "clap would list the comments in --help")]
pub enum Axis {
    X,
    #[default]
    Y,
    Z,
}

impl Axis {
    pub(crate) fn unit(self) -> Vector {
        Vector::ith(self as usize, 1.0)
    }
}

/// A stretch of a line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Point,
    /// Its direction, of unit length.
    pub direction: Vector,
    /// Its length, which may be infinite.
    pub length: f64,
}

/// Looks at `target` from `distance` away, turned by `yaw` about `up` and raised by `pitch`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Camera {
    pub target: Point,
    pub distance: f64,
    pub yaw: f64,
    pub pitch: f64,
    pub up: Axis,
}

impl Camera {
    pub fn new(up: Axis) -> Self {
        Self { target: Point::origin(), distance: 1.0, yaw: 0.45, pitch: 0.3, up }
    }

    pub fn is_valid(&self) -> bool {
        DISTANCES.contains(&self.distance) && self.target.iter().all(|c| c.abs() <= *DISTANCES.end())
    }

    /// The directions right, up and back, as columns.
    pub fn axes(&self) -> Matrix3<f64> {
        let up = self.up.unit();
        let side = if self.up == Axis::X { Vector::z() } else { Vector::x() };
        let right = side * self.yaw.cos() + up.cross(&side) * self.yaw.sin();
        let back = right.cross(&up) * self.pitch.cos() + up * self.pitch.sin();
        Matrix3::from_columns(&[right, back.cross(&right), back])
    }

    pub fn eye(&self) -> Point {
        self.target + self.axes().column(2) * self.distance
    }

    /// The line of sight through `at`, which is right and up from the middle, in half heights.
    pub fn ray(&self, at: Vector2<f64>) -> Ray {
        let direction = (self.axes() * (at * LENS).push(-1.0)).normalize();
        Ray { origin: self.eye(), direction, length: f64::INFINITY }
    }

    /// Turns the scene with a drag, given in half heights.
    pub fn orbit(&mut self, drag: Vector2<f64>) {
        self.yaw -= 2.0 * drag.x;
        self.pitch = (self.pitch - 2.0 * drag.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Slides the scene with a drag, given in half heights.
    pub fn pan(&mut self, drag: Vector2<f64>) {
        self.target -= self.axes() * drag.push(0.0) * LENS * self.distance;
    }

    /// Scales the distance by `factor`, while what is at `at` stays there.
    pub fn zoom(&mut self, factor: f64, at: Vector2<f64>) {
        if DISTANCES.contains(&(self.distance * factor)) {
            self.pan(at * (factor - 1.0));
            self.distance *= factor;
        }
    }

    /// Moves, without turning, until `parts` fill the middle of the picture.
    pub fn frame(&mut self, parts: impl Iterator<Item = Sphere>, center: Point, aspect: f64) {
        let [left, right, bottom, top] = self.reaches(parts, center, aspect);
        let [wide, high] = slopes(aspect);
        self.target = center + self.axes() * Vector::new(right - left, top - bottom, 0.0) / 2.0;
        self.set_distance(((left + right) / wide).max((bottom + top) / high) / 2.0);
    }

    /// The least distance from the target at which `parts` are in the picture.
    pub fn distance_to_hold(&self, parts: impl Iterator<Item = Sphere>, aspect: f64) -> f64 {
        let ([left, right, bottom, top], [wide, high]) =
            (self.reaches(parts, self.target, aspect), slopes(aspect));
        (left.max(right) / wide).max(bottom.max(top) / high)
    }

    /// Turns to look along `axis`, from the side that it is on.
    pub fn face(&mut self, axis: Axis) {
        let normal = axis.unit() * self.axes()[(axis as usize, 2)].signum();
        let level = Self { yaw: 0.0, pitch: 0.0, ..*self }.axes().tr_mul(&normal);
        (self.yaw, self.pitch) = (if axis == self.up { 0.0 } else { level.x.atan2(level.z) }, level.y.asin());
    }

    /// Looks at `center` from as near as keeps `parts` in the picture during a whole turn.
    pub fn frame_turn(&mut self, parts: impl Iterator<Item = Sphere>, center: Point, aspect: f64) {
        let [wide, high] = slopes(aspect);
        let (sin, cos) = self.pitch.sin_cos();
        // Each side's outward normal, as its part along the turn's axis and its length across it.
        let sides = [
            (wide * sin, (wide * cos).hypot(1.0), wide),
            (cos + high * sin, (high * cos - sin).abs(), high),
            (high * sin - cos, (high * cos + sin).abs(), high),
        ];
        let up = self.up.unit();
        let distances = parts.flat_map(|part| {
            let offset = part.center - center;
            let (height, spoke) = (offset.dot(&up), offset.cross(&up).norm());
            sides.map(|(along, across, slope)| {
                (height * along + spoke * across + part.radius * (1.0 + slope * slope).sqrt()) / slope
            })
        });
        self.target = center;
        self.set_distance(distances.fold(0.0, f64::max));
    }

    /// How far from `center` the picture's left, right, bottom and top sides must pass to touch `parts`.
    fn reaches(&self, parts: impl Iterator<Item = Sphere>, center: Point, aspect: f64) -> [f64; 4] {
        let [wide, high] = slopes(aspect);
        let axes = self.axes();
        let normals = [[-1.0, 0.0, wide], [1.0, 0.0, wide], [0.0, -1.0, high], [0.0, 1.0, high]]
            .map(|normal| axes * Vector::from(normal))
            .map(|normal| (normal, normal.norm()));
        let reach =
            |part: Sphere| normals.map(|(n, length)| n.dot(&(part.center - center)) + part.radius * length);
        parts.map(reach).reduce(|a, b| std::array::from_fn(|k| a[k].max(b[k]))).unwrap_or_default()
    }

    /// A scene of one point has no size to go by.
    fn set_distance(&mut self, distance: f64) {
        self.distance = if DISTANCES.contains(&distance) { distance } else { 1.0 };
    }
}

fn slopes(aspect: f64) -> [f64; 2] {
    [FILL * LENS * aspect, FILL * LENS]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a point shows, in half heights.
    fn project(camera: &Camera, point: Point) -> Vector2<f64> {
        let local = camera.axes().transpose() * (point - camera.eye());
        local.xy() / (-local.z * LENS)
    }

    /// The fraction of the picture that the points need.
    fn fill(camera: &Camera, points: &[Point], aspect: f64) -> f64 {
        points
            .iter()
            .map(|&p| project(camera, p))
            .map(|p| (p.x.abs() / aspect).max(p.y.abs()))
            .fold(0.0, f64::max)
    }

    #[test]
    fn a_released_camera_file_opens() {
        let camera: Camera =
            serde_json::from_str(include_str!("../tests/released/42792a3/camera.json")).unwrap();
        let target = Point::new(0.1, -2.0, 0.375);
        assert_eq!(camera, Camera { target, distance: 6.25, yaw: -1.2, pitch: 0.3, up: Axis::Z });
        assert!(camera.is_valid());
    }

    #[test]
    fn framing_is_tight_at_any_size_and_place() {
        let knot = osculate::shapes::builtin("knot").unwrap();
        for (scale, shift, aspect, up) in
            [(1.0, 0.0, 1.6, Axis::Y), (1e-9, 1.0, 0.5, Axis::Z), (1e30, -1e36, 3.0, Axis::X)]
        {
            let center = Point::from(Vector::repeat(shift));
            let points: Vec<_> = knot.vertices().iter().map(|p| center + p.coords * scale).collect();
            let parts = || points.iter().map(|&p| Sphere::new(p, 0.0));
            let mut camera = Camera::new(up);
            camera.frame(parts(), center, aspect);
            assert!((fill(&camera, &points, aspect) - FILL).abs() < 1e-4);

            camera.frame_turn(parts(), center, aspect);
            let turned = (0..360).map(|degrees| Camera { yaw: f64::from(degrees).to_radians(), ..camera });
            let most = turned.map(|camera| fill(&camera, &points, aspect)).fold(0.0, f64::max);
            assert!((most - FILL).abs() < 1e-3, "{most}");
        }
    }

    #[test]
    fn it_faces_any_axis_whatever_is_up() {
        let axes = [Axis::X, Axis::Y, Axis::Z];
        for (up, axis) in axes.into_iter().flat_map(|up| axes.map(|axis| (up, axis))) {
            let mut camera = Camera::new(up);
            camera.face(axis);
            assert!(camera.axes().column(2).dot(&axis.unit()).abs() > 1.0 - 1e-12);
        }
    }

    #[test]
    fn a_lone_point_gets_a_usable_camera() {
        let mut camera = Camera::new(Axis::Y);
        camera.frame([Sphere::new(Point::origin(), 0.0)].into_iter(), Point::origin(), 1.0);
        assert!(camera.is_valid());
    }

    #[test]
    fn the_scene_follows_the_pointer() {
        let mut camera = Camera::new(Axis::Z);
        let at = Vector2::new(0.7, -0.2);
        let point = camera.target + camera.axes() * at.push(0.0) * LENS;
        assert!((camera.ray(at).direction - (point - camera.eye()).normalize()).norm() < 1e-12);
        camera.zoom(0.3, at);
        assert!((project(&camera, point) - at).norm() < 1e-12);
        camera.pan(-at);
        assert!(project(&camera, point).norm() < 1e-12);

        let near = osculate::nalgebra::center(&camera.target, &camera.eye());
        camera.orbit(Vector2::new(0.1, 0.1));
        assert!(project(&camera, near).min() > 0.0);
    }
}
