//! A robot's scene, which crosses to Python and back as tuples.

use std::path::PathBuf;

use osculate::robot::{CollisionShape, Scene, SceneObject};
use osculate::{Point, Pose, Vector};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{Floats, Object, exception, flat, warn};
use crate::mesh::Mesh;
use crate::motion::{matrices, poses};
use crate::work::run;

/// The kind, its numbers, a mesh and the pose. A cloud's numbers are its radius and then its points.
type ShapeOf<Array> = (String, Array, Option<Mesh>, Array);
/// The name, the pose, the shapes, the link and the frame.
pub type ObjectOf<Array> = (String, Array, Vec<ShapeOf<Array>>, Option<String>, Option<String>);
/// The objects, the allowed pairs and the base.
pub type SceneOf<Array> = (Vec<ObjectOf<Array>>, Vec<[String; 2]>, Array);

pub fn one_pose(array: &Floats<'_>) -> PyResult<Pose> {
    match poses(array)?[..] {
        [pose] => Ok(pose),
        _ => Err(PyValueError::new_err("expected one pose, not a batch")),
    }
}

pub fn scene((objects, allowed, base): SceneOf<Floats<'_>>) -> PyResult<Scene> {
    let mut scene = Scene::default();
    scene.objects = objects.into_iter().map(object).collect::<PyResult<_>>()?;
    (scene.allowed, scene.base) = (allowed, one_pose(&base)?);
    Ok(scene)
}

pub fn object((name, pose, shapes, link, frame): ObjectOf<Floats<'_>>) -> PyResult<SceneObject> {
    let mut object = SceneObject::new(name, CollisionShape::Sphere { radius: 0.0 }, one_pose(&pose)?);
    object.shapes = shapes.into_iter().map(shape).collect::<PyResult<_>>()?;
    (object.link, object.frame) = (link, frame);
    Ok(object)
}

fn shape((kind, numbers, mesh, pose): ShapeOf<Floats<'_>>) -> PyResult<(CollisionShape, Pose)> {
    let shape = match (&kind[..], numbers.as_slice()?, mesh) {
        ("box", &[x, y, z], _) => CollisionShape::Box { size: Vector::new(x, y, z) },
        ("sphere", &[radius], _) => CollisionShape::Sphere { radius },
        ("cylinder", &[radius, length], _) => CollisionShape::Cylinder { radius, length },
        ("capsule", &[radius, length], _) => CollisionShape::Capsule { radius, length },
        ("points", &[radius, ref points @ ..], _) => CollisionShape::Points {
            points: points.as_chunks().0.iter().copied().map(Point::from).collect(),
            radius,
        },
        (_, _, Some(mesh)) => CollisionShape::Mesh(mesh.0),
        _ => return Err(PyValueError::new_err(format!("these are not the numbers of a {kind}"))),
    };
    Ok((shape, one_pose(&pose)?))
}

pub fn to_python<'py>(py: Python<'py>, scene: &Scene) -> PyResult<SceneOf<Object<'py>>> {
    let shape = |(shape, pose): &(CollisionShape, Pose)| {
        let (kind, numbers, mesh) = match *shape {
            CollisionShape::Box { size } => ("box", size.as_slice().to_vec(), None),
            CollisionShape::Sphere { radius } => ("sphere", vec![radius], None),
            CollisionShape::Cylinder { radius, length } => ("cylinder", vec![radius, length], None),
            CollisionShape::Capsule { radius, length } => ("capsule", vec![radius, length], None),
            CollisionShape::Points { ref points, radius } => {
                let coordinates = points.iter().flat_map(|point| point.iter().copied());
                ("points", [radius].into_iter().chain(coordinates).collect(), None)
            }
            CollisionShape::Mesh(ref mesh) => ("mesh", Vec::new(), Some(mesh.clone())),
            _ => ("mesh", Vec::new(), Some(shape.mesh().map_err(exception)?.into())),
        };
        Ok((kind.into(), flat(py, numbers), mesh.map(Mesh), matrices(py, [*pose])))
    };
    let object = |SceneObject { name, pose, shapes, link, frame, .. }: &SceneObject| {
        let shapes = shapes.iter().map(shape).collect::<PyResult<_>>()?;
        Ok((name.clone(), matrices(py, [*pose]), shapes, link.clone(), frame.clone()))
    };
    let objects = scene.objects.iter().map(object).collect::<PyResult<_>>()?;
    Ok((objects, scene.allowed.clone(), matrices(py, [scene.base])))
}

#[pyfunction]
pub fn read_scene(py: Python<'_>, path: PathBuf) -> PyResult<SceneOf<Object<'_>>> {
    let scene = run(py, move |_| Scene::read(path))?;
    warn(py, &scene.warnings)?;
    to_python(py, &scene)
}
