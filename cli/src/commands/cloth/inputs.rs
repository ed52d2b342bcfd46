//! The frames of the cloth and its obstacles, as all commands take them.

use std::path::{Path, PathBuf};

use osculate::cloth::{Frame, Sequence};
use osculate::formats::{SequenceFiles, is_mesh_file};

use crate::failure::{Failure, Result};
use crate::mesh_args::MeshArgs;
use crate::output;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Meshes, .npy arrays of vertices (one frame, or frames x vertices x 3), .npz archives (FILE.npz:NAME names
    /// one array), or a folder of those
    #[arg(required = true, value_name = "FRAMES")]
    sources: Vec<PathBuf>,
    /// The faces of arrays: a .npy array, an .npz archive or a mesh
    #[arg(long, value_name = "FILE")]
    faces: Option<PathBuf>,
    /// Take the cloth's vertices that are at exactly equal positions in the first frame as one
    #[arg(long)]
    weld: bool,
    /// A body to test the cloth against: a mesh, or a folder, array or archive with as many frames; may be repeated
    #[arg(long, value_name = "FRAMES")]
    obstacle: Vec<PathBuf>,
    /// The faces of an obstacle that has none; one for each, in their order
    #[arg(long, value_name = "FILE")]
    obstacle_faces: Vec<PathBuf>,
    /// Exit with status 3 if anything is found, or is left
    #[arg(long)]
    fail_on_hit: bool,
    #[command(flatten)]
    mesh: MeshArgs,
}

impl InputArgs {
    /// The frames, and every file that is read.
    pub fn open(&self) -> Result<(Sequence<'static>, Vec<PathBuf>)> {
        let files = SequenceFiles {
            frames: self.sources.clone(),
            faces: self.faces.clone(),
            obstacles: self.obstacle.clone(),
            obstacle_faces: self.obstacle_faces.clone(),
            scale: self.mesh.scale,
            interior: self.mesh.interior(),
            ..Default::default()
        };
        files.check().map_err(Failure::call)?;
        let (mut sequence, paths) = files.open()?;
        warn(&mut sequence);
        Ok((if self.weld { sequence.welded() } else { sequence }, paths))
    }

    /// One more frame of the cloth, with no obstacles.
    pub fn read_frame(&self, path: &Path) -> Result<Frame> {
        let faces = self.faces.clone().filter(|_| !is_mesh_file(path));
        let files =
            SequenceFiles { frames: vec![path.into()], faces, scale: self.mesh.scale, ..Default::default() };
        let (mut sequence, _) = files.open()?;
        match sequence.count() {
            1 => Ok(Frame::clone(&*sequence.frame(0)?)),
            count => Err(Failure::Input(format!("{} has {count} frames, not one", path.display()))),
        }
    }

    /// The OBJ file that the frame with this name has its faces from, if it is one. `paths` are those from `open`.
    pub fn template<'a>(&'a self, paths: &'a [PathBuf], name: &str) -> Option<&'a Path> {
        // A cloth that stands still has its first file in all frames, which are then named after an obstacle's.
        let is_own = |path: &&PathBuf| !self.obstacle.iter().any(|obstacle| path.starts_with(obstacle));
        let named = || paths.iter().filter(is_own).find(|path| path.display().to_string() == name);
        let path = self.faces.as_ref().or_else(named).or(paths.first())?;
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj")).then_some(path)
    }

    /// Ends a command that has printed its answer.
    pub fn verdict(&self, found: bool) -> Result {
        if found && self.fail_on_hit { Err(Failure::Hit) } else { Ok(()) }
    }

    pub fn is_scaled(&self) -> bool {
        self.mesh.scale != 1.0
    }

    pub fn obstacle_names(&self) -> Vec<String> {
        self.obstacle.iter().map(|path| path.display().to_string()).collect()
    }
}

/// Prints the warnings that have come up since the last call.
pub fn warn(sequence: &mut Sequence) {
    sequence.take_warnings().into_iter().for_each(output::warn);
}
