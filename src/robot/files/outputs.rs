//! The files that a robot's spheres go to.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{CuroboRelease, ModelFormat, curobo, json, refusal, urdf};
use crate::Result;
use crate::formats::{check_output, ensure_not_input, write_atomic};
use crate::robot::{Robot, SphereModel};

/// What goes into a cuRobo configuration or an XRDF, beside the spheres.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelFileOptions {
    /// A configuration to put the spheres into, in place of a new one. It keeps its layout. An XRDF is always new.
    pub merge: Option<PathBuf>,
    /// The tool frames of a new one. By default those of the SRDF, or else the ends of the longest chains.
    pub tool_frames: Vec<String>,
    /// The release that a new one is for.
    pub curobo: CuroboRelease,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

/// Files to write a robot's spheres to, each in the [`ModelFormat`] of its extension.
///
/// A URDF brings an SRDF of the same name, unless one is asked for or a file has that name.
#[derive(Debug)]
pub struct ModelFiles<'a> {
    robot: &'a Robot,
    paths: Vec<PathBuf>,
    options: ModelFileOptions,
}

/// What [`ModelFiles::write`] did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WrittenFiles {
    /// The files that now hold the model.
    pub paths: Vec<PathBuf>,
    /// What may keep a planner from using them as they are.
    pub warnings: Vec<String>,
}

impl<'a> ModelFiles<'a> {
    /// Fails now if writing would, so that no long work is lost. No file of the robot may be replaced.
    pub fn new(robot: &'a Robot, paths: &[impl AsRef<Path>], options: &ModelFileOptions) -> Result<Self> {
        let paths = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let files = Self { robot, paths, options: options.clone() };
        for path in &files.paths {
            ensure_not_input(path, robot.files().chain(options.merge.as_deref()))?;
            files.contents(path, &SphereModel::default(), &mut Vec::new())?;
            check_output(path)?;
        }
        Ok(files)
    }

    /// Writes each file whole or not at all.
    pub fn write(&self, model: &SphereModel) -> Result<WrittenFiles> {
        let (mut files, mut warnings) = (Vec::new(), Vec::new());
        for path in &self.paths {
            files.push((path.clone(), self.contents(path, model, &mut warnings)?));
        }
        let find = |format| self.paths.iter().find(|path| ModelFormat::from_path(path) == Some(format));
        if let (Some(urdf), None) = (find(ModelFormat::Urdf), find(ModelFormat::Srdf)) {
            let srdf = urdf.with_extension("srdf");
            let bytes = self.contents(&srdf, model, &mut warnings)?;
            // It was not asked for by name, and may hold the user's own work.
            if !srdf.exists() {
                files.push((srdf, bytes));
            } else if !srdf.is_file() || std::fs::read(&srdf).ok() != Some(bytes) {
                warnings.push(format!(
                    "{} is kept, and may list other pairs to ignore: name it as an output to replace it",
                    srdf.display()
                ));
            }
        }
        // Two files for one planner have the same faults.
        let mut seen = hashbrown::HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        for (path, bytes) in &files {
            write_atomic(path, |out| out.write_all(bytes))?;
        }
        Ok(WrittenFiles { paths: files.into_iter().map(|(path, _)| path).collect(), warnings })
    }

    fn contents(&self, path: &Path, model: &SphereModel, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
        let robot = self.robot;
        model.links.keys().try_for_each(|name| robot.find_link(name).map(drop))?;
        let spheres = model.by_link(robot)?;
        match (ModelFormat::from_path(path), &self.options.merge) {
            (Some(ModelFormat::Urdf), _) => {
                let folder = |file: &Path| std::path::absolute(file).ok()?.parent()?.canonicalize().ok();
                if robot.has_relative_paths && folder(path) != folder(&robot.urdf.file.path) {
                    let path = path.display();
                    warnings
                        .push(format!("{path} keeps the URDF's relative paths, but is in another folder"));
                }
                warnings.extend(urdf::vamp_warning(robot));
                urdf::write(robot, model)
            }
            (Some(ModelFormat::Srdf), _) => urdf::write_srdf(robot, &spheres),
            (Some(ModelFormat::Curobo), Some(old)) => curobo::merge(old, robot, model, warnings),
            (Some(ModelFormat::Curobo), None) => curobo::write(robot, &spheres, &self.options, warnings),
            (Some(ModelFormat::Xrdf), _) => curobo::xrdf::write(robot, &spheres, &self.options, warnings),
            (Some(ModelFormat::Json), _) => Ok(json::write(model)),
            (None, _) => Err(refusal(
                path,
                "a robot's spheres are written as .urdf, .srdf, .yml, .yaml, .xrdf or .json",
            )),
        }
    }
}
