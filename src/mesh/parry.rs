//! Conversions to and from parry's triangle mesh.

use parry3d_f64::math::Vector;
use parry3d_f64::shape::TriMesh;

use crate::{Error, Mesh, Point, Result};

impl TryFrom<&TriMesh> for Mesh {
    type Error = Error;

    fn try_from(mesh: &TriMesh) -> Result<Self> {
        Self::new(
            mesh.vertices().iter().map(|v| Point::new(v.x, v.y, v.z)).collect(),
            mesh.indices().to_vec(),
        )
    }
}

impl TryFrom<&Mesh> for TriMesh {
    type Error = Error;

    fn try_from(mesh: &Mesh) -> Result<Self> {
        Self::new(mesh.vertices().iter().map(|&v| Vector::from(v)).collect(), mesh.faces().to_vec())
            .map_err(|cause| Error::Invalid(format!("parry refuses the mesh: {cause}")))
    }
}
