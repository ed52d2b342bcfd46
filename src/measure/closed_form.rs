//! The volume of a union of spheres, from its power diagram.

use rand::RngExt;

use crate::geometry::power::PowerDiagram;
use crate::random::generator;
use crate::{Aabb, Result, Sphere, Vector};

/// The volume of the spheres' union, overlaps counted once. It comes from a closed form and not from
/// samples, and is good to about six digits unless the spheres are scattered far apart.
pub fn union_volume(spheres: &[Sphere]) -> Result<f64> {
    crate::spheres::check_spheres(spheres)?;
    let bounds = spheres.iter().fold(Aabb::EMPTY, |bounds, sphere| bounds.merged(&sphere.bounds()));
    let unit = bounds.diagonal().max(f64::MIN_POSITIVE);
    // A tiny random perturbation puts the centres in general position, so that every vertex is well defined.
    let local = spheres.iter().zip(0..).map(|(sphere, k)| {
        let perturbation = (Vector::from(generator(0, k).random::<[f64; 3]>()) - Vector::repeat(0.5))
            * (1e-8 * sphere.radius);
        Sphere::new(((sphere.center - bounds.center() + perturbation) / unit).into(), sphere.radius / unit)
    });
    Ok(PowerDiagram::new(&local.collect::<Vec<_>>(), &Aabb::EMPTY).exposure().0.max(0.0) * unit.powi(3))
}
