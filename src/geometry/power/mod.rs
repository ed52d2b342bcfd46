//! Power diagrams. A point's power with respect to a sphere is its squared distance from the centre
//! less the squared radius, and a sphere's cell is where it has the least power of all. A point is
//! covered exactly when its cell's sphere covers it.

mod diagram;
mod exposure;
mod predicates;
mod triangulation;

pub(crate) use diagram::PowerDiagram;
pub(crate) use exposure::ExposedSurface;
pub(crate) use predicates::PowerVertex;
pub(crate) use triangulation::{RegularTriangulation, Tetrahedron};
