//! Reading a robot.

mod paths;
mod shapes;
mod srdf;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
pub(super) use srdf::Semantics;

use self::shapes::Loader;
use super::files::xml::Xml;
use super::{Robot, names};
use crate::error::ensure;
use crate::formats::xml::child;
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::{Progress, Result};

/// What [`Robot::read`] takes as the robot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RobotOptions {
    /// Take each link's visual shapes, and its collision shapes only if it has none.
    pub visual: bool,
    /// The folders of packages, which come before any search.
    pub packages: BTreeMap<String, PathBuf>,
    /// An SRDF, for the pairs of links to ignore and for named poses.
    pub srdf: Option<PathBuf>,
    /// Links whose shapes are left out.
    pub skip: Vec<String>,
    /// The plane that the robot stands on.
    pub mount: Option<Mount>,
    /// Watches the work.
    #[serde(skip)]
    pub progress: Progress,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// A level plane that the base stands on. The base is the root link and those that are fixed to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mount {
    /// The plane's z in the root link's frame. 0 by default.
    pub plane: f64,
    /// The base needs no cover below this height above the plane. 0.01 by default.
    pub band: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl Default for Mount {
    fn default() -> Self {
        Self { plane: 0.0, band: 0.01, _rest_default: () }
    }
}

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
        let mut warnings = Vec::new();
        let tree::Tree { mut links, joints, elements } = tree::read(&urdf, root, &mut warnings)?;
        let find = |name: &String| names::find("link", name, links.iter().map(super::Link::name));
        let skipped: Vec<usize> = options.skip.iter().map(find).collect::<Result<_>>()?;
        let semantics = match &options.srdf {
            Some(path) => Semantics::read(path, &links, &joints, &mut warnings)?,
            None => Semantics::default(),
        };
        let attachments = links.iter().filter_map(|link| link.attachment.as_ref());
        let stride = attachments.map(|joint| joint.origin.translation.vector.norm()).fold(0.0, f64::max);
        let mut loader = Loader::new(&urdf, options, stride);
        let (mut known, mut frames) = (Vec::new(), Vec::<nalgebra::Isometry3<f64>>::new());
        let (mut sunk, mut unseen, mut lowest) = (Vec::new(), Vec::new(), None);
        for (index, (link, &element)) in links.iter_mut().zip(&elements).enumerate() {
            options.progress.report("reading the links", index, elements.len())?;
            frames.push(link.attachment.as_ref().map(|up| frames[up.parent] * up.origin).unwrap_or_default());
            let has_shapes = child(element, loader.kind(element)).is_some();
            if skipped.contains(&index) {
                link.is_left_out = has_shapes;
                continue;
            }
            unseen.extend((!has_shapes && child(element, "visual").is_some()).then_some(index));
            let mut shapes = loader.shapes(element, &link.name, &mut warnings)?;
            let blame = |error| urdf.fault(element, format!("link `{}`: {error}", link.name));
            let mut geometry = shapes.clone().finish(&mut known).map_err(blame)?;
            let uncut = geometry.as_ref().map(|geometry| geometry.outline.clone());
            if let Some(mount) = options.mount.filter(|_| link.body == 0 && uncut.is_some()) {
                lowest = lowest.into_iter().chain(shapes.lowest(&frames[index])).reduce(f64::min);
                shapes.cut_below(&frames[index], mount.plane + mount.band);
                geometry = shapes.finish(&mut known).map_err(blame)?;
                sunk.extend(geometry.is_none().then_some(index));
            }
            link.is_left_out = uncut.is_some() && geometry.is_none();
            (link.geometry, link.uncut) = (geometry, uncut);
        }
        if links.iter().all(|link| link.geometry.is_none()) {
            let hint = if unseen.is_empty() { "" } else { "; its visual shapes can be asked for instead" };
            return Err(urdf.file.fault(None, format!("no link has a shape to cover{hint}")));
        }
        for (indices, what) in
            [(sunk, "lie wholly below the mounting band"), (unseen, "have only visual shapes")]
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
        let (mount, ignored) = (options.mount, Default::default());
        Ok(Self { name, urdf, links, joints, semantics, mount, files, has_relative_paths, warnings, ignored })
    }
}
