//! Packing and measuring, and sphere files.

use std::collections::HashMap;
use std::path::PathBuf;

use numpy::PyReadonlyArrayDyn;
use osculate::formats::{self, SphereFileOptions};
use osculate::measure::MeasureOptions;
use osculate::pack::{Budget, PackOptions, RefitOptions};
use osculate::{Level, Sphere, SphereTree};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, exception, flat, from_plain, rows, to_plain, warn};
use crate::mesh::Mesh;
use crate::work::run;

/// Each level's spheres and parents.
pub type LevelsIn<'py> = Vec<(Floats<'py>, PyReadonlyArrayDyn<'py, u32>)>;
type LevelsOut<'py> = Vec<(Object<'py>, Object<'py>)>;

fn spheres_in(array: &Floats<'_>) -> PyResult<Vec<Sphere>> {
    Ok(rows::<_, 4>(array)?.into_iter().map(Sphere::from).collect())
}

fn spheres_out<'py>(py: Python<'py>, spheres: &[Sphere]) -> Object<'py> {
    flat(py, spheres.iter().flat_map(|&sphere| <[f64; 4]>::from(sphere)))
}

pub fn tree_in(levels: LevelsIn<'_>) -> PyResult<SphereTree> {
    let levels = (levels.iter()).map(|(spheres, parents)| {
        Ok(Level { spheres: spheres_in(spheres)?, parents: parents.as_slice()?.to_vec() })
    });
    SphereTree::new(levels.collect::<PyResult<_>>()?).map_err(exception)
}

fn tree_out<'py>(py: Python<'py>, tree: &SphereTree) -> LevelsOut<'py> {
    let parents = |level: &Level| flat(py, level.parents.iter().map(|&parent| i64::from(parent)));
    tree.levels().iter().map(|level| (spheres_out(py, &level.spheres), parents(level))).collect()
}

/// The budget of a tree, with the library's defaults for what is not given.
#[pyfunction]
pub fn tree_budget<'py>(py: Python<'py>, shape: &Object<'_>, is_full: bool) -> PyResult<Object<'py>> {
    let shape: HashMap<String, usize> = from_plain(shape)?;
    let [branch, depth] = ["branch", "depth"].map(|name| shape.get(name).copied());
    let branch = branch.unwrap_or(Budget::DEFAULT_BRANCH);
    let by_depth = depth.map_or(Budget::tree(branch), |depth| Budget::Tree { branch, depth });
    to_plain(py, &if is_full { Budget::FullTree { branch } } else { by_depth })
}

#[pyfunction]
pub fn pack<'py>(
    py: Python<'py>,
    mesh: Mesh,
    given: &Object<'_>,
    start: Floats<'_>,
) -> PyResult<LevelsOut<'py>> {
    let mut options = PackOptions { start: spheres_in(&start)?, ..from_plain(given)? };
    if !given.contains("method")? {
        options.method = options.budget.default_method();
    }
    let tree = run(py, move |progress| osculate::pack::pack(&mesh.0, &PackOptions { progress, ..options }))?;
    Ok(tree_out(py, &tree))
}

#[pyfunction]
pub fn refit<'py>(
    py: Python<'py>,
    levels: LevelsIn<'_>,
    mesh: Mesh,
    moved: Mesh,
    options: &Object<'_>,
) -> PyResult<LevelsOut<'py>> {
    let (tree, options) = (tree_in(levels)?, from_plain(options)?);
    let work = move |progress| {
        osculate::pack::refit(&tree, &mesh.0, &moved.0, &RefitOptions { progress, ..options })
    };
    Ok(tree_out(py, &run(py, work)?))
}

#[pyfunction]
pub fn grow_to_cover<'py>(py: Python<'py>, mesh: Mesh, spheres: Floats<'_>) -> PyResult<Object<'py>> {
    let spheres = spheres_in(&spheres)?;
    Ok(spheres_out(py, &run(py, move |_| osculate::pack::grow_to_cover(&mesh.0, &spheres))?))
}

#[pyfunction]
pub fn measure<'py>(
    py: Python<'py>,
    mesh: Mesh,
    levels: LevelsIn<'_>,
    options: &Object<'_>,
) -> PyResult<Object<'py>> {
    let (tree, options) = (tree_in(levels)?, from_plain(options)?);
    let work =
        move |progress| osculate::measure::measure(&mesh.0, &tree, &MeasureOptions { progress, ..options });
    to_plain(py, &run(py, work)?)
}

fn file_options(format: Option<&str>, mesh: Option<Mesh>) -> PyResult<SphereFileOptions> {
    let format = format.map(str::parse).transpose().map_err(exception)?;
    Ok(SphereFileOptions {
        format,
        ..mesh.map(|mesh| SphereFileOptions::for_mesh(&mesh.0)).unwrap_or_default()
    })
}

#[pyfunction]
pub fn read_spheres<'py>(
    py: Python<'py>,
    path: PathBuf,
    format: Option<&str>,
    mesh: Option<Mesh>,
) -> PyResult<LevelsOut<'py>> {
    let options = file_options(format, mesh)?;
    let (tree, warnings) = run(py, move |_| formats::read_spheres_with_warnings(path, &options))?;
    warn(py, &warnings)?;
    Ok(tree_out(py, &tree))
}

#[pyfunction]
pub fn write_spheres(
    py: Python<'_>,
    path: PathBuf,
    levels: LevelsIn<'_>,
    format: Option<&str>,
    mesh: Option<Mesh>,
    mesh_path: Option<PathBuf>,
) -> PyResult<()> {
    let (tree, options) = (tree_in(levels)?, SphereFileOptions { mesh_path, ..file_options(format, mesh)? });
    run(py, move |_| formats::write_spheres(path, &tree, &options))
}
