use rand::RngExt;

use crate::geometry::power::Diagram;
use crate::random::generator;
use crate::{Aabb, Result, Sphere, Vector};

/// The volume of the spheres' union, overlaps counted once. It comes from a closed form and not from
/// samples, and is good to about six digits unless the spheres are scattered far apart.
pub fn union_volume(spheres: &[Sphere]) -> Result<f64> {
    crate::spheres::check_spheres(spheres)?;
    let bounds = spheres.iter().fold(Aabb::EMPTY, |bounds, sphere| bounds.merged(&sphere.bounds()));
    let unit = bounds.diagonal().max(f64::MIN_POSITIVE);
    // A shake parts spheres whose cells meet in one edge or point, where vertices would be ill-defined.
    let local = spheres.iter().zip(0..).map(|(sphere, k)| {
        let shake = (Vector::from(generator(0, k).random::<[f64; 3]>()) - Vector::repeat(0.5))
            * (1e-8 * sphere.radius);
        Sphere::new(((sphere.center - bounds.center() + shake) / unit).into(), sphere.radius / unit)
    });
    Ok(Diagram::new(&local.collect::<Vec<_>>(), &Aabb::EMPTY).exposure().0.max(0.0) * unit.powi(3))
}
