//! Our own scene files.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Scene, SceneObject};
use crate::error::ensure;
use crate::formats::{ReadOptions, explain_json, read_mesh_with_warnings, read_points};
use crate::robot::CollisionShape;
use crate::robot::files::text::Text;
use crate::{Error, Point, Pose, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `objects`, and perhaps `allowed` and `base`")]
struct SceneFile<'a> {
    #[serde(borrow)]
    objects: Vec<&'a RawValue>,
    #[serde(default)]
    allowed: Vec<[String; 2]>,
    #[serde(default)]
    base: Pose,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a shape")]
struct Entry {
    name: Option<String>,
    #[serde(default)]
    pose: Pose,
    link: Option<String>,
    r#box: Option<[f64; 3]>,
    sphere: Option<f64>,
    cylinder: Option<Round>,
    capsule: Option<Round>,
    mesh: Option<PathBuf>,
    scale: Option<f64>,
    points: Option<Points>,
    radius: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `radius` and `length`")]
struct Round {
    radius: f64,
    length: f64,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of [x, y, z], or the path of a file")]
enum Points {
    Listed(Vec<[f64; 3]>),
    File(PathBuf),
}

pub(super) fn read(file: &Text) -> Result<Scene> {
    let SceneFile { objects, allowed, base } = parse(file, &file.text, "")?;
    let mut scene = Scene { allowed, base, ..Scene::default() };
    let folder = file.path.parent().unwrap_or(Path::new(""));
    for (index, text) in objects.into_iter().map(RawValue::get).enumerate() {
        let field = format!("objects[{index}]");
        let entry: Entry = parse(file, text, &field)?;
        let blame = |error| file.fault(Some(line_of(file, text)), format!("`{field}`: {error}"));
        let shape = entry.shape(folder, &mut scene.warnings).map_err(blame)?;
        let name = entry.name.unwrap_or_else(|| format!("object {index}"));
        scene.objects.push(SceneObject { link: entry.link, ..SceneObject::new(name, shape, entry.pose) });
    }
    Ok(scene)
}

/// The line on which `part`, a slice of the file's text, starts.
fn line_of(file: &Text, part: &str) -> usize {
    1 + file.text[..part.as_ptr().addr() - file.text.as_ptr().addr()].matches('\n').count()
}

/// Parses a slice of the file's text, which is the value of the field `outer`.
fn parse<'a, T: Deserialize<'a>>(file: &Text, part: &'a str, outer: &str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| {
        let (inner, cause) = explain_json::<T>(part, &error);
        let field = format!("{outer}.{inner}");
        let field = field.trim_matches('.');
        let line = Some(line_of(file, part) + error.line().saturating_sub(1));
        file.fault(line, if field.is_empty() { cause } else { format!("`{field}`: {cause}") })
    })
}

impl Entry {
    fn shape(&self, folder: &Path, warnings: &mut Vec<String>) -> Result<CollisionShape> {
        let mut shapes = Vec::from_iter(self.r#box.map(|size| CollisionShape::Box { size: size.into() }));
        shapes.extend(self.sphere.map(|radius| CollisionShape::Sphere { radius }));
        shapes.extend(
            self.cylinder
                .as_ref()
                .map(|&Round { radius, length }| CollisionShape::Cylinder { radius, length }),
        );
        shapes.extend(
            self.capsule.as_ref().map(|&Round { radius, length }| CollisionShape::Capsule { radius, length }),
        );
        ensure!(self.radius.is_some() == self.points.is_some(), "`points` and `radius` go together");
        ensure!(self.scale.is_none() || self.mesh.is_some(), "`scale` is only for a `mesh`");
        if let Some(path) = &self.mesh {
            let path =
                if path.to_string_lossy().starts_with("builtin:") { path.clone() } else { folder.join(path) };
            let options = ReadOptions { scale: self.scale.unwrap_or(1.0), ..Default::default() };
            let (mesh, skipped) = read_mesh_with_warnings(path, &options)?;
            warnings.extend(skipped);
            shapes.push(CollisionShape::Mesh(mesh.into()));
        }
        if let Some((points, radius)) = self.points.as_ref().zip(self.radius) {
            let points = match points {
                Points::Listed(points) => points.iter().copied().map(Point::from).collect(),
                Points::File(path) => read_points(&folder.join(path))?.into(),
            };
            shapes.push(CollisionShape::Points { points, radius });
        }
        let one = || {
            Error::Invalid("give one of `box`, `sphere`, `cylinder`, `capsule`, `mesh` and `points`".into())
        };
        let [shape] = <[CollisionShape; 1]>::try_from(shapes).map_err(|_| one())?;
        shape.check().map(|()| shape)
    }
}
