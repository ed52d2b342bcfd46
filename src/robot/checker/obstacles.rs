//! A scene's shapes one by one, for tests against a link's spheres.

use std::sync::Arc;

use super::form::{Form, Kind};
use super::{Checker, Item};
use crate::geometry::unit;
use crate::{Point, Pose, Result, Sphere, Vector};

/// One shape of one of the scene's objects, in its own frame.
#[derive(Clone)]
pub(in crate::robot) struct ObjectShape {
    pub object: usize,
    form: Arc<Form>,
}

impl ObjectShape {
    pub fn bounds(&self) -> Sphere {
        Sphere::new(self.form.sphere.center, self.form.sphere.radius + self.form.radius)
    }

    /// The signed distance from `point` and the direction in which it grows, unless that distance exceeds `limit`.
    pub fn distance_below(&self, point: &Point, limit: f64) -> Option<(f64, Vector)> {
        let Form { mesh, bounds, radius, kind, .. } = &*self.form;
        let beyond = (bounds.axes * (point.coords - bounds.center)).abs() - bounds.half;
        (beyond.sup(&Vector::zeros()).norm() - radius <= limit.max(0.0)).then_some(())?;
        let away = point - mesh.closest_point(point).point;
        let sign =
            if *kind != Kind::Round && beyond.max() < 0.0 && mesh.contains(point) { -1.0 } else { 1.0 };
        let distance = sign * away.norm() - radius;
        (distance <= limit).then(|| (distance, unit(&away).unwrap_or_else(Vector::x) * sign))
    }
}

impl Checker {
    /// Each shape of each object, with its frame in the scene.
    pub(in crate::robot) fn obstacles(&self, pose: &[f64]) -> Result<Vec<(ObjectShape, Pose)>> {
        let mut obstacles = Vec::new();
        for (object, frame) in self.object_poses(pose)?.iter().enumerate() {
            for ((_, own), form) in self.scene.objects[object].shapes.iter().zip(&self.forms[object]) {
                obstacles.extend(form.clone().map(|form| (ObjectShape { object, form }, frame.compose(own))));
            }
        }
        Ok(obstacles)
    }

    /// Whether `link` is tested against `other`.
    pub(in crate::robot) fn tests(&self, link: usize, other: Item) -> bool {
        let is_held = |object: usize| self.mounts[object].0 == self.assembly.skeleton.links[link].0;
        !matches!(other, Item::Object(object) if is_held(object))
            && self.assembly.tests(Item::Link(link), other)
    }
}
