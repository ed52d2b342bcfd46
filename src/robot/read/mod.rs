//! Reading a robot.

pub(super) mod joints;
mod meshes;
mod named;
mod options;
pub(super) mod paths;
mod shapes;
mod srdf;
mod tree;

use std::path::Path;

pub use options::{Mount, RobotOptions, UpAxis};

use self::shapes::ShapeLoader;
use super::files::findings::Findings;
use super::files::xml::Xml;
use super::semantics::Semantics;
use super::{Robot, names};
use crate::Result;
use crate::error::ensure;
use crate::formats::xml::child;
use crate::geometry::tolerance::MAX_COORDINATE;

impl Robot {
    /// Reads a URDF, and the meshes of the shapes that are to be covered.
    pub fn read(path: impl AsRef<Path>, options: &RobotOptions) -> Result<Self> {
        if let Some(Mount { plane, band, .. }) = options.mount {
            ensure!(
                plane.abs() <= MAX_COORDINATE,
                "the mounting plane's height must be a number, not {plane}"
            );
            ensure!(
                (0.0..=MAX_COORDINATE).contains(&band),
                "the mounting band must be 0 or more, not {band}"
            );
        }
        let urdf = Xml::read(path.as_ref())?;
        let document = urdf.document()?;
        let root = document.root_element();
        let (mut warnings, mut findings) = (urdf.warnings(root), Findings::default());
        let tree::KinematicTree { mut links, joints, elements } =
            tree::read(&urdf, root, &mut findings).map_err(|error| urdf.unless_xacro(root, error))?;
        let find = |name: &String| names::find("link", name, links.iter().map(super::Link::name));
        let skipped: Vec<usize> = options.skip.iter().map(find).collect::<Result<_>>()?;
        let semantics = match &options.srdf {
            Some(path) => Semantics::read(path, &links, &joints, &mut warnings)?,
            None => Semantics::default(),
        };
        let parent_joints = links.iter().filter_map(|link| link.parent_joint.as_ref());
        let longest_offset =
            parent_joints.map(|joint| joint.origin.translation.vector.norm()).fold(0.0, f64::max);
        let mut loader = ShapeLoader::new(&urdf, options, longest_offset);
        let (mut known, mut frames) = (Vec::new(), Vec::<nalgebra::Isometry3<f64>>::new());
        let (mut below_mount, mut visual_only, mut lowest) = (Vec::new(), Vec::new(), None);
        for (index, (link, &element)) in links.iter_mut().zip(&elements).enumerate() {
            options.progress.report("reading the links", index, elements.len())?;
            frames
                .push(link.parent_joint.as_ref().map(|up| frames[up.parent] * up.origin).unwrap_or_default());
            let has_shapes = child(element, loader.kind(element)).is_some();
            if skipped.contains(&index) {
                link.is_left_out = has_shapes;
                continue;
            }
            visual_only.extend((!has_shapes && child(element, "visual").is_some()).then_some(index));
            let mut shapes = loader.shapes(element, &link.name, &mut findings, &mut warnings)?;
            let blame = |error| urdf.fault(element, format!("link `{}`: {error}", link.name));
            let mut geometry = shapes.clone().finish(&mut known).map_err(blame)?;
            let collision_mesh = geometry.as_ref().map(|geometry| geometry.outline.clone());
            link.shapes = shapes.true_shapes(geometry.as_ref()).map_err(blame)?;
            if let Some(mount) = options.mount.filter(|_| link.body == 0 && collision_mesh.is_some()) {
                lowest = lowest.into_iter().chain(shapes.lowest(&frames[index])).reduce(f64::min);
                shapes.cut_below(&frames[index], mount.plane + mount.band);
                geometry = shapes.finish(&mut known).map_err(blame)?;
                below_mount.extend(geometry.is_none().then_some(index));
            }
            link.is_left_out = collision_mesh.is_some() && geometry.is_none();
            (link.geometry, link.collision_mesh) = (geometry, collision_mesh);
        }
        if links.iter().all(|link| link.geometry.is_none()) {
            let hint =
                if visual_only.is_empty() { "" } else { "; its visual shapes can be asked for instead" };
            let error = urdf.file.fault(None, format!("no link has a shape to cover{hint}"));
            return Err(urdf.unless_xacro(root, error));
        }
        warnings.extend(findings.warnings());
        for (indices, what) in
            [(below_mount, "lie wholly below the mounting band"), (visual_only, "have only visual shapes")]
        {
            let listed = names::listed(indices.iter().map(|&link| links[link].name()));
            warnings.extend(listed.map(|names| format!("links that {what} need no spheres: {names}")));
        }
        if let (Some(mount), Some(lowest)) = (options.mount, lowest)
            && lowest > mount.plane + mount.band
        {
            warnings.push(format!(
                "the mounting plane exempts nothing: the base starts at z = {lowest:.4} in the frame of `{}`",
                links[0].name
            ));
        }
        let files = loader.into_files().chain([urdf.file.path.clone()]).chain(options.srdf.clone()).collect();
        let mut meshes = root
            .descendants()
            .filter(|element| matches!(element.tag_name().name(), "mesh" | "texture"))
            .filter_map(|element| element.attribute("filename"));
        let has_relative_paths = meshes.any(paths::is_relative);
        let name = root.attribute("name").unwrap_or("robot").to_owned();
        let (mount, (allowed, never)) = (options.mount, Default::default());
        Ok(Self {
            name,
            urdf,
            links,
            joints,
            semantics,
            mount,
            files,
            has_relative_paths,
            warnings,
            allowed,
            never,
        })
    }
}
