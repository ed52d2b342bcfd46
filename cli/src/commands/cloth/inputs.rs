//! The frames of the cloth and its obstacles, as both commands take them.

use std::path::PathBuf;

use osculate::cloth::Sequence;
use osculate::formats::SequenceFiles;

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
    /// Exit with status 3 if anything is found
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

    /// Ends a command that has printed its answer.
    pub fn verdict(&self, found: bool) -> Result {
        if found && self.fail_on_hit { Err(Failure::Hit) } else { Ok(()) }
    }

    pub fn obstacle_names(&self) -> Vec<String> {
        self.obstacle.iter().map(|path| path.display().to_string()).collect()
    }
}

/// Prints the warnings that have come up since the last call.
pub fn warn(sequence: &mut Sequence) {
    sequence.take_warnings().into_iter().for_each(output::warn);
}
