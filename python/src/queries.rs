//! Queries on two bodies, and the linear tests, in batches.

use osculate::continuous::{Contact, FeaturePair, LinearOptions, Moving, SweepOptions};
use osculate::interference::SeparateOptions;
use osculate::mesh::{Feature, Posed};
use osculate::proximity::Distance;
use osculate::{Result, interference, proximity};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, checked, flat, from_plain, points, to_plain};
use crate::mesh::Mesh;
use crate::motion::{MotionsIn, motions, pick, poses};
use crate::work::{each, run};

/// A mesh with one pose, or one for each case.
type Body<'py> = (Mesh, Floats<'py>);

/// Built once, and not by every thread that gets to them first.
fn prepare(a: &Mesh, b: &Mesh) {
    [a, b].iter().for_each(|mesh| mesh.0.prepare());
}

pub fn at_poses<T: Send + 'static>(
    py: Python<'_>,
    [(a, poses_a), (b, poses_b)]: [Body<'_>; 2],
    count: usize,
    query: impl Fn(Posed, Posed) -> Result<T> + Send + Sync + 'static,
) -> PyResult<Vec<T>> {
    let (poses_a, poses_b) = (poses(&poses_a)?, poses(&poses_b)?);
    run(py, move |progress| {
        prepare(&a, &b);
        each(count, &progress, |case| query(a.0.at(*pick(&poses_a, case)), b.0.at(*pick(&poses_b, case))))
    })
}

#[pyfunction]
pub fn collide<'py>(py: Python<'py>, bodies: [Body<'_>; 2], count: usize) -> PyResult<Object<'py>> {
    Ok(flat(py, at_poses(py, bodies, count, |a, b| Ok(proximity::collide(a, b)))?))
}

/// Every field as numbers, in the order that `_interference.py` reads them. A feature is its number of vertices and
/// two indices. What is missing is -1, or 0 for a weight.
pub fn distance_row(found: Distance) -> impl Iterator<Item = f64> {
    let feature = |feature| match feature {
        Feature::Vertex(vertex) => [1.0, vertex.into(), -1.0],
        Feature::Edge([from, to]) => [2.0, from.into(), to.into()],
        Feature::Face(face) => [3.0, face as f64, -1.0],
    };
    let vectors = [found.point_a.coords, found.point_b.coords, found.normal].map(<[f64; 3]>::from);
    ([found.colliding.into(), found.distance, found.depth_bound].into_iter())
        .chain(vectors.into_iter().flatten())
        .chain([found.gradient_a, found.gradient_b].into_iter().flatten())
        .chain(found.faces.map_or([-1.0; 2], |faces| faces.map(|face| face as f64)))
        .chain(found.weights.unwrap_or_default().into_iter().flatten())
        .chain(found.features.map_or([[-1.0; 3]; 2], |features| features.map(feature)).into_iter().flatten())
}

#[pyfunction]
pub fn distance<'py>(py: Python<'py>, bodies: [Body<'_>; 2], count: usize) -> PyResult<Object<'py>> {
    let found = at_poses(py, bodies, count, |a, b| Ok(proximity::distance(a, b)))?;
    Ok(flat(py, found.into_iter().flat_map(distance_row)))
}

#[pyfunction]
pub fn signed_distance<'py>(
    py: Python<'py>,
    bodies: [Body<'_>; 2],
    count: usize,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    let options = checked(options, SeparateOptions::check)?;
    let found = at_poses(py, bodies, count, move |a, b| interference::signed_distance(a, b, &options))?;
    Ok(flat(py, found.into_iter().flat_map(distance_row)))
}

#[pyfunction]
pub fn within<'py>(
    py: Python<'py>,
    bodies: [Body<'_>; 2],
    count: usize,
    limit: f64,
) -> PyResult<Object<'py>> {
    Ok(flat(py, at_poses(py, bodies, count, move |a, b| proximity::within(a, b, limit))?))
}

#[pyfunction]
pub fn separate<'py>(
    py: Python<'py>,
    bodies: [Body<'_>; 2],
    count: usize,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    let options = checked(options, SeparateOptions::check)?;
    to_plain(py, &at_poses(py, bodies, count, move |a, b| interference::separate(a, b, &options))?)
}

#[pyfunction]
pub fn sweep<'py>(
    py: Python<'py>,
    bodies: [(Mesh, MotionsIn<'_>); 2],
    count: usize,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    along_motions(py, bodies, count, options, osculate::continuous::sweep)
}

/// The answers of a kind of sweep, for each case.
pub fn along_motions<'py>(
    py: Python<'py>,
    bodies: [(Mesh, MotionsIn<'_>); 2],
    count: usize,
    options: &Object<'_>,
    sweep: fn(Moving<'_>, Moving<'_>, &SweepOptions) -> osculate::Result<Option<Contact>>,
) -> PyResult<Object<'py>> {
    let ([(a, first), (b, second)], options) = (bodies, checked(options, SweepOptions::check)?);
    let (first, second) = (motions(&first)?, motions(&second)?);
    let contacts = run(py, move |progress| {
        prepare(&a, &b);
        each(count, &progress, |case| {
            sweep(a.0.along(pick(&first, case)), b.0.along(pick(&second, case)), &options)
        })
    });
    to_plain(py, &contacts?)
}

/// For each query: the time, four weights, the point and the normal. All are NaN on a miss.
#[pyfunction]
pub fn linear<'py>(
    py: Python<'py>,
    kind: &Object<'_>,
    start: Floats<'_>,
    end: Floats<'_>,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    let (pair, options): (FeaturePair, _) = (from_plain(kind)?, checked(options, LinearOptions::check)?);
    let (start, end) = (points(&start)?, points(&end)?);
    let rows = run(py, move |progress| {
        let (start, end) = (start.as_chunks().0, end.as_chunks().0);
        each(start.len(), &progress, |case| {
            Ok(pair.linear(&start[case], &end[case], &options)?.map_or([f64::NAN; 11], |hit| {
                let ([a, b, c, d], p, n) = (hit.weights, hit.point, hit.normal);
                [hit.time, a, b, c, d, p.x, p.y, p.z, n.x, n.y, n.z]
            }))
        })
    });
    Ok(flat(py, rows?.into_flattened()))
}
