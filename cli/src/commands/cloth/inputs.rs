//! The frames of the cloth and its obstacles, as both commands take them.

use std::path::{Path, PathBuf};

use osculate::Mesh;
use osculate::cloth::{Cloth, Positions, weld};
use osculate::formats::{Frames, ReadOptions, ensure_same_faces};

use crate::failure::{Failure, Result};
use crate::mesh_args::MeshArgs;
use crate::output;
use crate::text::count;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Meshes, .npy arrays of vertices (one frame, or frames x vertices x 3), or a folder of either
    #[arg(required = true, value_name = "FRAMES")]
    sources: Vec<PathBuf>,
    /// The faces of .npy frames: a .npy array, or a mesh
    #[arg(long, value_name = "FILE")]
    faces: Option<PathBuf>,
    /// Take the cloth's vertices at exactly equal positions as one
    #[arg(long)]
    weld: bool,
    /// A body to test the cloth against: a mesh, or a folder or .npy array with as many frames; may be repeated
    #[arg(long, value_name = "FRAMES")]
    obstacle: Vec<PathBuf>,
    /// The faces of a .npy obstacle; one for each, in their order
    #[arg(long, value_name = "FILE")]
    obstacle_faces: Vec<PathBuf>,
    /// Exit with status 3 if anything is found
    #[arg(long)]
    fail_on_hit: bool,
    #[command(flatten)]
    mesh: MeshArgs,
}

pub struct Inputs<'a> {
    args: &'a InputArgs,
    pub cloth: Frames,
    obstacles: Vec<Frames>,
    /// For each obstacle, its mesh if it has only one.
    still: Vec<Option<Mesh>>,
}

/// The meshes at one moment.
pub struct Frame {
    pub index: usize,
    pub cloth: Mesh,
    pub obstacles: Vec<Mesh>,
}

impl Frame {
    pub fn positions(&self) -> Positions<'_> {
        Positions {
            cloth: self.cloth.vertices(),
            obstacles: self.obstacles.iter().map(Mesh::vertices).collect(),
        }
    }

    pub fn prepare(&self) -> osculate::Result<Cloth> {
        Cloth::new(&self.cloth, &self.obstacles)
    }
}

impl InputArgs {
    pub fn open(&self) -> Result<Inputs<'_>> {
        let options = ReadOptions { scale: self.mesh.scale, ..ReadOptions::default() };
        let lacks_faces = |source: &Path, flag| {
            Failure::Call(format!("{}: .npy frames hold no faces: give them with {flag}", source.display()))
        };
        if self.faces.is_none()
            && let Some(source) = self.sources.iter().find(|source| Frames::needs_faces(source))
        {
            return Err(lacks_faces(source, "--faces"));
        }
        let cloth = Frames::open(&self.sources, self.faces.as_deref(), &options)?;
        let (mut obstacles, mut still, mut faces) = (Vec::new(), Vec::new(), self.obstacle_faces.iter());
        for source in &self.obstacle {
            let faces = Frames::needs_faces(source)
                .then(|| faces.next().ok_or_else(|| lacks_faces(source, "--obstacle-faces")));
            let frames = Frames::open(&[source], faces.transpose()?.map(PathBuf::as_path), &options)?;
            if frames.count() != 1 && frames.count() != cloth.count() {
                let (source, own, wanted) = (source.display(), frames.count(), cloth.count());
                return Err(Failure::Input(format!(
                    "{source}: the obstacle has {own} frames, but the cloth has {wanted}"
                )));
            }
            still.push((frames.count() == 1).then(|| frames.read(0)).transpose()?);
            obstacles.push(frames);
        }
        match faces.next() {
            Some(spare) => {
                Err(Failure::Call(format!("no .npy obstacle is left for the faces {}", spare.display())))
            }
            None => Ok(Inputs { args: self, cloth, obstacles, still }),
        }
    }

    /// Ends a command that has printed its answer.
    pub fn verdict(&self, found: bool) -> Result {
        if found && self.fail_on_hit { Err(Failure::Hit) } else { Ok(()) }
    }

    pub fn obstacle_names(&self) -> Vec<String> {
        self.obstacle.iter().map(|path| path.display().to_string()).collect()
    }
}

impl Inputs<'_> {
    pub fn read(&self, index: usize) -> osculate::Result<Frame> {
        let cloth = self.cloth.read(index)?;
        let obstacles = self.obstacles.iter().zip(&self.still).map(|(frames, still)| {
            Ok(self.args.mesh.with_interior(still.clone().map_or_else(|| frames.read(index), Ok)?))
        });
        let cloth = if self.args.weld { weld(&cloth)? } else { cloth };
        Ok(Frame { index, cloth, obstacles: obstacles.collect::<osculate::Result<_>>()? })
    }

    /// How the faces of `later` differ from those of `earlier`, if they do.
    pub fn difference(&self, earlier: &Frame, later: &Frame) -> Option<String> {
        let obstacles = self.obstacles.iter().zip(earlier.obstacles.iter().zip(&later.obstacles));
        let mut objects = std::iter::once((&self.cloth, (&earlier.cloth, &later.cloth))).chain(obstacles);
        objects.find_map(|(frames, (before, after))| {
            let how = ensure_same_faces(before, after).err()?;
            let welded = if self.args.weld { " once welded" } else { "" };
            Some(format!(
                "{} differs from {}{welded}: {how}",
                frames.name(later.index),
                frames.name(earlier.index)
            ))
        })
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.obstacles.iter().chain([&self.cloth]).flat_map(Frames::paths).collect()
    }

    pub fn warn_of_seams(&self, frame: &Frame, pairs: usize) {
        if pairs > 0 {
            output::warn(format_args!(
                "{}: {} at equal vertices with different indices; if that is a seam, use --weld",
                self.cloth.name(frame.index),
                count(pairs, "pair of faces touches", "pairs of faces touch"),
            ));
        }
    }
}
