//! Queries on sphere trees, in batches. The tree comes first: the Python half swaps the bodies if need be.

use std::sync::Arc;

use osculate::continuous::SweepOptions;
use osculate::proximity::{Collider, Primitive};
use osculate::{Pose, Result, SphereTree};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, checked, exception, flat, points, to_plain};
use crate::mesh::Mesh;
use crate::motion::{MotionsIn, motions, pick, poses};
use crate::queries::distance_row;
use crate::spheres::{LevelsIn, tree_in};
use crate::work::{each, run};

#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub struct Tree(pub Arc<SphereTree>);

#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub struct Plane(Arc<Primitive>);

#[pymethods]
impl Plane {
    #[new]
    fn new(point: [f64; 3], normal: [f64; 3]) -> PyResult<Self> {
        Ok(Self(Arc::new(Primitive::plane(point.into(), normal.into()).map_err(exception)?)))
    }
}

#[derive(FromPyObject)]
enum Other {
    Tree(Tree),
    Mesh(Mesh),
    Plane(Plane),
}

#[pymethods]
impl Tree {
    #[new]
    fn new(levels: LevelsIn<'_>) -> PyResult<Self> {
        Ok(Self(Arc::new(tree_in(levels)?)))
    }

    fn children<'py>(&self, py: Python<'py>, level: usize, index: usize) -> Object<'py> {
        flat(py, self.0.children(level, index).iter().map(|&child| i64::from(child)))
    }

    fn covered_faces<'py>(
        &self,
        py: Python<'py>,
        mesh: Mesh,
        level: usize,
        index: usize,
    ) -> PyResult<Object<'py>> {
        let tree = self.0.clone();
        let faces = run(py, move |_| tree.covered_faces(&mesh.0, level, index))?;
        Ok(flat(py, faces.into_iter().map(|face| face as i64)))
    }

    /// For each point: the distance, the gradient and the leaf.
    fn signed_distance<'py>(&self, py: Python<'py>, places: Floats<'_>) -> PyResult<Object<'py>> {
        let (tree, places) = (self.0.clone(), points(&places)?);
        let found = run(py, move |_| tree.signed_distance_each(&places))?;
        let rows = found
            .iter()
            .map(|it| [it.distance, it.gradient.x, it.gradient.y, it.gradient.z, it.sphere as f64]);
        Ok(flat(py, rows.flatten()))
    }

    fn collide<'py>(
        &self,
        py: Python<'py>,
        other: Other,
        places: [Floats<'_>; 2],
        count: usize,
    ) -> PyResult<Object<'py>> {
        Ok(flat(
            py,
            self.at_poses(py, other, places, count, |tree, a, other, b| Ok(tree.collide(a, other, b)))?,
        ))
    }

    fn distance<'py>(
        &self,
        py: Python<'py>,
        other: Other,
        places: [Floats<'_>; 2],
        count: usize,
    ) -> PyResult<Object<'py>> {
        let found =
            self.at_poses(py, other, places, count, |tree, a, other, b| Ok(tree.distance(a, other, b)))?;
        Ok(flat(py, found.into_iter().flat_map(distance_row)))
    }

    fn overlapping_pairs<'py>(
        &self,
        py: Python<'py>,
        other: Other,
        places: [Floats<'_>; 2],
        count: usize,
        levels: [Option<usize>; 2],
    ) -> PyResult<Vec<Object<'py>>> {
        let found = self.at_poses(py, other, places, count, move |tree, a, other, b| {
            tree.overlapping_pairs(a, other, b, levels)
        })?;
        Ok(found
            .iter()
            .map(|pairs| flat(py, pairs.as_flattened().iter().map(|&index| index as i64)))
            .collect())
    }

    fn sweep<'py>(
        &self,
        py: Python<'py>,
        other: Other,
        given: [MotionsIn<'_>; 2],
        count: usize,
        options: &Object<'_>,
    ) -> PyResult<Object<'py>> {
        let options = checked(options, SweepOptions::check)?;
        let cases = [motions(&given[0])?, motions(&given[1])?];
        to_plain(
            py,
            &self.answer(py, other, cases, count, move |tree, a, other, b| {
                tree.sweep(a, other, b, &options)
            })?,
        )
    }
}

impl Tree {
    fn at_poses<T: Send + 'static>(
        &self,
        py: Python<'_>,
        other: Other,
        [a, b]: [Floats<'_>; 2],
        count: usize,
        query: impl Fn(&SphereTree, &Pose, Collider, &Pose) -> Result<T> + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        self.answer(py, other, [poses(&a)?, poses(&b)?], count, query)
    }

    /// Each body has one pose or motion, or one for each case.
    fn answer<C: Send + Sync + 'static, T: Send + 'static>(
        &self,
        py: Python<'_>,
        other: Other,
        [first, second]: [Vec<C>; 2],
        count: usize,
        query: impl Fn(&SphereTree, &C, Collider, &C) -> Result<T> + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let tree = self.0.clone();
        run(py, move |progress| {
            // Built once, and not by every thread that gets to them first.
            tree.prepare();
            let other = match &other {
                Other::Tree(Self(tree)) => {
                    tree.prepare();
                    Collider::Tree(tree)
                }
                Other::Mesh(Mesh(mesh)) => {
                    mesh.prepare();
                    Collider::Mesh(mesh)
                }
                Other::Plane(Plane(plane)) => Collider::Primitive(plane),
            };
            each(count, &progress, |case| query(&tree, pick(&first, case), other, pick(&second, case)))
        })
    }
}
