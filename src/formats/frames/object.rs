//! The frames of one cloth or obstacle.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Once, OnceLock};

use super::listing::is_array;
use super::quads::differs_only_in_quad_diagonals;
use crate::error::ensure;
use crate::formats::builder::Shape;
use crate::formats::fault::Fault;
use crate::formats::meshes::{extension, scaled};
use crate::formats::npy::{Array, Role};
use crate::formats::{ReadOptions, is_mesh_file, npz, read_mesh_with_warnings};
use crate::{Mesh, Result};

pub(super) struct Object {
    files: Vec<FrameFile>,
    count: usize,
    /// For arrays: their faces, and the number of vertices in the first frame.
    faces: Option<(Vec<[u32; 3]>, usize)>,
    scale: f64,
    /// The first frame, before it is scaled.
    first: OnceLock<Mesh>,
    /// Takes the warnings of the first file that has any. Those of later frames would repeat them.
    warnings: Sender<String>,
    warned: Once,
}

struct FrameFile {
    path: PathBuf,
    first_frame: usize,
    array: Option<Array>,
}

impl Object {
    pub fn open(
        paths: Vec<PathBuf>,
        faces: Option<&Path>,
        scale: f64,
        warnings: &Sender<String>,
    ) -> Result<Self> {
        let (mut files, mut count) = (Vec::new(), 0);
        for path in paths {
            let blame = |fault: Fault| fault.in_file(&path);
            if !is_array(&path) && !is_mesh_file(&path) && !path.to_string_lossy().starts_with("builtin:") {
                path.metadata().map_err(|error| blame(error.into()))?;
                return Err(blame(Fault::new(
                    "frames are meshes, or .npy arrays or .npz archives as NumPy writes them",
                )));
            }
            let array =
                is_array(&path).then(|| Array::open(&path, Role::Vertices)).transpose().map_err(blame)?;
            let frames = array.as_ref().map_or(Ok(1), Array::frames).map_err(blame)?;
            files.push(FrameFile { path, first_frame: count, array });
            count += frames;
        }
        ensure!(count > 0, "there are no frames");
        let faces = match (files.iter().find_map(|file| Some((&file.path, file.array.as_ref()?))), faces) {
            (None, None) => None,
            (None, Some(faces)) => {
                return Err(Fault::new("only .npy frames take their faces from another file").in_file(faces));
            }
            (Some((path, array)), None) if let Some((archive, _)) = npz::split(path) => {
                Some((read_faces(archive, array.rows(), warnings)?, array.rows()))
            }
            (Some((path, _)), None) => {
                return Err(Fault::new("an array holds no faces: name a file that has them").in_file(path));
            }
            (Some((_, array)), Some(faces)) => {
                Some((read_faces(faces, array.rows(), warnings)?, array.rows()))
            }
        };
        Ok(Self {
            files,
            count,
            faces,
            scale,
            first: OnceLock::new(),
            warnings: warnings.clone(),
            warned: Once::new(),
        })
    }

    /// The number of frames, which is at least 1.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|file| &file.path)
    }

    fn file(&self, frame: usize) -> &FrameFile {
        &self.files[self.files.partition_point(|file| file.first_frame <= frame) - 1]
    }

    /// A frame's file, and its index there if the file holds many: `walk.npy[12]`.
    pub fn name(&self, frame: usize) -> String {
        let FrameFile { path, first_frame, array } = self.file(frame);
        match array.as_ref().is_some_and(Array::is_stack) {
            true => format!("{}[{}]", path.display(), frame - first_frame),
            false => path.display().to_string(),
        }
    }

    /// A frame with its quads triangulated as in the first. An object of one frame is the same in all.
    pub fn read(&self, frame: usize) -> Result<Mesh> {
        let first = match self.first.get() {
            Some(first) => first,
            None => self.read_unscaled(0).map(|first| self.first.get_or_init(|| first))?,
        };
        if frame == 0 || self.count == 1 {
            return self.scaled(first.clone(), 0);
        }
        let mesh = self.read_unscaled(frame)?;
        match mesh.faces() != first.faces() && differs_only_in_quad_diagonals(first, &mesh) {
            true => self.scaled(first.with_vertices(mesh.vertices().to_vec())?, frame),
            false => self.scaled(mesh, frame),
        }
    }

    /// A frame as its file has it, with no copy kept.
    pub fn read_alone(&self, frame: usize) -> Result<Mesh> {
        self.scaled(self.read_unscaled(frame)?, frame)
    }

    fn scaled(&self, mesh: Mesh, frame: usize) -> Result<Mesh> {
        if self.scale == 1.0 {
            return Ok(mesh);
        }
        let shape = Shape::new(mesh.vertices().to_vec(), mesh.faces().to_vec());
        scaled(shape, self.scale).map_err(|fault| fault.in_file(&self.file(frame).path))
    }

    fn read_unscaled(&self, frame: usize) -> Result<Mesh> {
        let FrameFile { path, first_frame, array } = self.file(frame);
        let (Some(array), Some((faces, count))) = (array, &self.faces) else {
            let (mesh, warnings) = read_mesh_with_warnings(path, &ReadOptions::default())?;
            if !warnings.is_empty() {
                self.warned.call_once(|| send_all(&self.warnings, warnings));
            }
            return Ok(mesh);
        };
        let mesh = array.vertices(frame - first_frame).and_then(|vertices| match vertices.len() {
            found if found == *count => scaled(Shape::new(vertices, faces.clone()), 1.0),
            found => {
                Err(Fault::new(format!("the array has {found} vertices, but the first frame has {count}")))
            }
        });
        mesh.map_err(|fault| fault.in_file(path))
    }
}

fn send_all(sender: &Sender<String>, warnings: Vec<String>) {
    // Sending fails only once the sequence is gone, and then no one is left to tell.
    warnings.into_iter().try_for_each(|warning| sender.send(warning)).ok();
}

fn read_faces(path: &Path, vertices: usize, warnings: &Sender<String>) -> Result<Vec<[u32; 3]>> {
    if is_array(path) {
        return Array::open(path, Role::Faces)
            .and_then(|array| array.faces(vertices))
            .map_err(|fault| fault.in_file(path));
    }
    let (mesh, mut own) = read_mesh_with_warnings(path, &ReadOptions::default())?;
    if extension(path) == "stl" {
        own.push(format!(
            "{}: STL does not number its vertices, so the frames must have them in the order of first use",
            path.display()
        ));
    }
    send_all(warnings, own);
    match mesh.vertices().len() {
        count if count == vertices => Ok(mesh.faces().to_vec()),
        count => Err(Fault::new(format!("the mesh has {count} vertices, but the frames have {vertices}"))
            .in_file(path)),
    }
}
