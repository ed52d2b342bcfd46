//! The mesh files that a URDF names.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::options::{RobotOptions, UpAxis};
use super::paths;
use crate::formats::read_part;
use crate::formats::xml::Element;
use crate::robot::files::findings::Findings;
use crate::robot::files::xml::Xml;
use crate::{Mesh, Point, Result};

/// Reads each file once.
pub(super) struct MeshLoader<'a> {
    urdf: &'a Xml,
    options: &'a RobotOptions,
    /// `None` for a file with nothing in it.
    meshes: BTreeMap<PathBuf, Option<Mesh>>,
}

impl<'a> MeshLoader<'a> {
    pub fn new(urdf: &'a Xml, options: &'a RobotOptions) -> Self {
        Self { urdf, options, meshes: BTreeMap::new() }
    }

    pub fn into_files(self) -> impl Iterator<Item = PathBuf> {
        self.meshes.into_keys()
    }

    /// The mesh that the `<mesh>` of a `link` names, before its scale; `None` if the file is a placeholder.
    pub fn load(
        &mut self,
        shape: Element<'_>,
        link: &str,
        findings: &mut Findings,
        warnings: &mut Vec<String>,
    ) -> Result<Option<&Mesh>> {
        let (urdf, name, packages) =
            (self.urdf, self.urdf.attribute(shape, "filename")?, &self.options.packages);
        let path = paths::find(name, &urdf.file.path, packages)
            .map_err(|tried| urdf.fault(shape, self.not_found(name, link, &tried)))?;
        if let Some(package) = paths::guessed_package(name, &path, packages) {
            let warning =
                format!("package `{package}` is not found, so its files are taken from near the URDF");
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
        if !self.meshes.contains_key(&path) {
            let blame = |error| urdf.fault(shape, format!("link `{link}`: {error}"));
            let mut part = read_part(&path).map_err(blame)?;
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let is_gltf = path
                .extension()
                .is_some_and(|found| ["gltf", "glb"].iter().any(|known| found.eq_ignore_ascii_case(known)));
            match (&part.mesh, self.options.gltf_up) {
                (None, _) => findings.add("mesh files with no triangles are left out, as placeholders", &file),
                (Some(_), None) if is_gltf => findings.add(
                    "glTF shapes are covered as stored, which suits Coal, but Drake and RViz turn them from y-up to \
                     z-up. Set the option `gltf_up` to y for those, or to z to keep this",
                    &file,
                ),
                (Some(mesh), Some(UpAxis::Y)) if is_gltf => part.mesh = Some(z_up(mesh).map_err(blame)?),
                (Some(_), _) if part.unit.is_some_and(|unit| unit != 1.0) => findings.add(
                    "COLLADA files whose unit is not 1 m are scaled by it, as in RViz, but MoveIt and Coal ignore it",
                    &file,
                ),
                _ => {}
            }
            warnings.extend(part.warnings);
            self.meshes.insert(path.clone(), part.mesh);
        }
        Ok(self.meshes[&path].as_ref())
    }

    /// What to do about a missing mesh, and the likeliest of the places that were `tried`.
    fn not_found(&self, name: &str, link: &str, tried: &[PathBuf]) -> String {
        let in_a_folder = tried.iter().find(|place| place.parent().is_some_and(|folder| folder.is_dir()));
        let package = paths::in_a_package(name).and_then(|rest| rest.split_once('/'));
        let advice = match package {
            Some((package, _)) => {
                format!("name the package's folder with the option `packages`, as {package}=DIR")
            }
            None => "correct the path, or leave the link out with the option `skip`".into(),
        };
        let place = in_a_folder.or(tried.first()).map(|place| format!(" (tried {}", place.display()));
        let others = if tried.len() > 1 { format!(" and {} more)", tried.len() - 1) } else { ")".into() };
        let tried = place.map(|place| place + &others).unwrap_or_default();
        format!("{advice}: the mesh `{name}` of link `{link}` is not found{tried}")
    }
}

/// `mesh` after the quarter turn about x that takes y to z, which is exact.
fn z_up(mesh: &Mesh) -> Result<Mesh> {
    let turned = mesh.vertices().iter().map(|vertex| Point::new(vertex.x, -vertex.z, vertex.y));
    Mesh::new(turned.collect(), mesh.faces().to_vec())
}
