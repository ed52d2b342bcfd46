//! Meshes and their files.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyReadonlyArrayDyn;
use osculate::formats::{ReadOptions, read_mesh_with_warnings, write_mesh, write_mesh_like};
use osculate::mesh::{SignedDistance, SurfacePoint};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, exception, flat, from_plain, points, rows, to_plain, warn};
use crate::work::{each, run};

#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub struct Mesh(pub Arc<osculate::Mesh>);

#[pymethods]
impl Mesh {
    #[new]
    fn new(
        vertices: Floats<'_>,
        faces: PyReadonlyArrayDyn<'_, u32>,
        interior: &Object<'_>,
    ) -> PyResult<Self> {
        let mesh = osculate::Mesh::new(points(&vertices)?, rows(&faces)?).map_err(exception)?;
        Ok(Self(Arc::new(mesh.with_interior(from_plain(interior)?))))
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, scale: f64, interior: &Object<'_>) -> PyResult<Self> {
        let interior = from_plain(interior)?;
        let (mesh, warnings) = run(py, move |progress| {
            read_mesh_with_warnings(path, &ReadOptions { scale, progress, ..Default::default() })
        })?;
        warn(py, &warnings)?;
        Ok(Self(Arc::new(mesh.with_interior(interior))))
    }

    fn write(&self, py: Python<'_>, path: PathBuf, like: Option<PathBuf>) -> PyResult<()> {
        let mesh = self.0.clone();
        run(py, move |_| match like {
            Some(source) => write_mesh_like(path, &mesh, source),
            None => write_mesh(path, &mesh),
        })
    }

    fn vertices<'py>(&self, py: Python<'py>) -> Object<'py> {
        flat(py, self.0.vertices().iter().flat_map(|vertex| vertex.iter().copied()))
    }

    fn faces<'py>(&self, py: Python<'py>) -> Object<'py> {
        flat(py, self.0.faces().iter().flatten().map(|&vertex| i64::from(vertex)))
    }

    fn info<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mesh = self.0.clone();
        to_plain(py, &run(py, move |_| Ok(mesh.info()))?)
    }

    fn contains<'py>(&self, py: Python<'py>, places: Floats<'_>) -> PyResult<Object<'py>> {
        let (mesh, places) = (self.0.clone(), points(&places)?);
        Ok(flat(py, run(py, move |_| Ok(mesh.contains_each(&places)))?))
    }

    /// For each point: the distance, the gradient, the nearest point and its face.
    fn signed_distance<'py>(&self, py: Python<'py>, places: Floats<'_>) -> PyResult<Object<'py>> {
        let (mesh, places) = (self.0.clone(), points(&places)?);
        let row = |SignedDistance { distance, gradient: g, point: p, face, .. }| {
            [distance, g.x, g.y, g.z, p.x, p.y, p.z, face as f64]
        };
        Ok(flat(py, run(py, move |_| mesh.signed_distance_each(&places))?.into_iter().flat_map(row)))
    }

    /// For each ray: the distance, the point and its face. A miss has an infinite distance and the face -1.
    fn cast_ray<'py>(
        &self,
        py: Python<'py>,
        origins: Floats<'_>,
        directions: Floats<'_>,
    ) -> PyResult<Object<'py>> {
        let (mesh, origins, directions) = (self.0.clone(), points(&origins)?, points(&directions)?);
        let count = origins.len().min(directions.len());
        let cast = move |ray: usize| match mesh.cast_ray(&origins[ray], &directions[ray].coords) {
            Some(SurfacePoint { distance, point: p, face, .. }) => Ok([distance, p.x, p.y, p.z, face as f64]),
            None => Ok([f64::INFINITY, f64::NAN, f64::NAN, f64::NAN, -1.0]),
        };
        Ok(flat(py, run(py, move |progress| each(count, &progress, cast))?.into_flattened()))
    }

    fn mass_properties<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mesh = self.0.clone();
        to_plain(py, &run(py, move |_| Ok(mesh.mass_properties()))?)
    }
}
