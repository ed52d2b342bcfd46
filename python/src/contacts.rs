//! Contacts, sweeps that start in one, and pushing many bodies apart.

use osculate::contact::ContactOptions;
use osculate::world::{self, Body, PushOptions, Role, Shape};
use osculate::{Error, Sphere};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, checked, exception, from_plain, to_plain};
use crate::mesh::Mesh;
use crate::motion::{MotionsIn, poses};
use crate::queries::{along_motions, at_poses};
use crate::work::run;

#[pyfunction]
pub fn contacts<'py>(
    py: Python<'py>,
    bodies: [(Mesh, Floats<'_>); 2],
    count: usize,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    let options = checked(options, ContactOptions::check)?;
    to_plain(py, &at_poses(py, bodies, count, move |a, b| osculate::contact::contacts(a, b, &options))?)
}

#[pyfunction]
pub fn sweep_leaving<'py>(
    py: Python<'py>,
    bodies: [(Mesh, MotionsIn<'_>); 2],
    count: usize,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    along_motions(py, bodies, count, options, osculate::continuous::sweep_leaving)
}

/// A mesh, or the centre and radius of a sphere.
#[derive(FromPyObject)]
pub enum ShapeIn {
    Mesh(Mesh),
    Sphere([f64; 4]),
}

/// Each shape has a row of `places`, and says whether it is fixed.
#[pyfunction]
pub fn push_apart<'py>(
    py: Python<'py>,
    shapes: Vec<(ShapeIn, bool)>,
    places: Floats<'_>,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    let (places, options): (_, PushOptions) = (poses(&places)?, from_plain(options)?);
    if places.len() != shapes.len() {
        let cause = format!("there are {} bodies, but {} poses", shapes.len(), places.len());
        return Err(exception(Error::Invalid(cause)));
    }
    let pushed = run(py, move |progress| {
        let bodies = shapes.iter().zip(places).map(|((shape, is_fixed), pose)| {
            let shape: Shape = match shape {
                ShapeIn::Mesh(mesh) => mesh.0.at(pose).into(),
                &ShapeIn::Sphere([x, y, z, radius]) => {
                    Sphere::new(pose.place(&[x, y, z].into()), radius).into()
                }
            };
            Body { role: if *is_fixed { Role::Fixed } else { Role::Free }, ..Body::new(shape) }
        });
        world::push_apart(&mut Vec::from_iter(bodies), &PushOptions { progress, ..options })
    });
    to_plain(py, &pushed?)
}
