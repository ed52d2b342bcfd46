//! The frames of an animation: mesh files, or NumPy arrays of vertices with one list of faces.

use std::path::{Path, PathBuf};

use super::builder::Shape;
use super::fault::Fault;
use super::meshes::{extension, scaled};
use super::npy::Array;
use super::{ReadOptions, is_mesh_file, read_mesh, read_mesh_with};
use crate::error::ensure;
use crate::{Error, Mesh, Result};

/// A sequence of meshes, which are read one at a time.
#[derive(Clone, Debug)]
pub struct Frames {
    files: Vec<File>,
    count: usize,
    /// For arrays: their faces, the number of vertices in the first frame, and the file of faces.
    faces: Option<(Vec<[u32; 3]>, usize, PathBuf)>,
    options: ReadOptions,
}

#[derive(Clone, Debug)]
struct File {
    path: PathBuf,
    first_frame: usize,
    array: Option<Array>,
}

impl Frames {
    /// Each source is a mesh, a `.npy` array of one or many frames, or a folder of either.
    ///
    /// A folder is read in natural order, with `frame9` before `frame10`. So is a list of over two files
    /// whose paths differ only in their numbers, as a shell's `*` gives; any other keeps its order.
    /// Arrays take their faces from `faces`, which is a `.npy` array or a mesh.
    pub fn open(sources: &[impl AsRef<Path>], faces: Option<&Path>, options: &ReadOptions) -> Result<Self> {
        options.check()?;
        let mut frames = Self { files: Vec::new(), count: 0, faces: None, options: options.clone() };
        for path in list(sources, faces)? {
            let blame = |fault: Fault| fault.in_file(&path);
            if !is_array(&path) && !is_mesh_file(&path) && !path.to_string_lossy().starts_with("builtin:") {
                path.metadata().map_err(|error| blame(error.into()))?;
                return Err(blame(Fault::new("frames are meshes, or .npy arrays as numpy.save writes them")));
            }
            let array = is_array(&path).then(|| Array::open(&path)).transpose().map_err(blame)?;
            let count = array.as_ref().map_or(Ok(1), Array::frames).map_err(blame)?;
            frames.files.push(File { path, first_frame: frames.count, array });
            frames.count += count;
        }
        ensure!(frames.count > 0, "there are no frames");
        match (frames.files.iter().find_map(|file| Some((&file.path, file.array.as_ref()?))), faces) {
            (None, None) => {}
            (None, Some(faces)) => {
                return Err(Fault::new("only .npy frames take their faces from another file").in_file(faces));
            }
            (Some((path, _)), None) => {
                return Err(Fault::new("an array holds no faces: name a file that has them").in_file(path));
            }
            (Some((path, array)), Some(faces)) => {
                let count = array.vertices(0).map_err(|fault| fault.in_file(path))?.len();
                frames.faces = Some((read_faces(faces, count)?, count, faces.to_owned()));
            }
        }
        Ok(frames)
    }

    /// Whether `source` is a `.npy` array, or a folder that holds some and no mesh: it then needs faces.
    pub fn needs_faces(source: impl AsRef<Path>) -> bool {
        list(&[source], None).is_ok_and(|paths| paths.iter().any(|path| is_array(path)))
    }

    /// The number of frames, which is at least 1.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Every file that is read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .map(|file| &file.path)
            .chain(self.faces.iter().map(|faces| &faces.2))
            .map(PathBuf::as_path)
    }

    fn file(&self, frame: usize) -> &File {
        &self.files[self.files.partition_point(|file| file.first_frame <= frame) - 1]
    }

    /// A frame's file, and its index there if the file holds many: `walk.npy[12]`.
    pub fn name(&self, frame: usize) -> String {
        let File { path, first_frame, array } = self.file(frame);
        match array.as_ref().is_some_and(Array::is_stack) {
            true => format!("{}[{}]", path.display(), frame - first_frame),
            false => path.display().to_string(),
        }
    }

    /// Reads a frame.
    pub fn read(&self, frame: usize) -> Result<Mesh> {
        ensure!(frame < self.count, "there is no frame {frame} among {}", self.count);
        let File { path, first_frame, array } = self.file(frame);
        let (Some(array), Some((faces, count, _))) = (array, &self.faces) else {
            return read_mesh_with(path, &self.options);
        };
        let mesh = array.vertices(frame - first_frame).and_then(|vertices| match vertices.len() {
            found if found == *count => scaled(Shape { vertices, faces: faces.clone() }, self.options.scale),
            found => {
                Err(Fault::new(format!("the array has {found} vertices, but the first frame has {count}")))
            }
        });
        mesh.map_err(|fault| fault.in_file(path))
    }
}

/// Fails unless `later` has the faces and the number of vertices of `earlier`, and says how it differs.
pub fn ensure_same_faces(earlier: &Mesh, later: &Mesh) -> Result<()> {
    let ([before, after], [were, are]) =
        ([earlier, later].map(Mesh::faces), [earlier, later].map(|m| m.vertices().len()));
    ensure!(after.len() == before.len(), "it has {} faces, not {}", after.len(), before.len());
    ensure!(are == were, "it has {are} vertices, not {were}");
    match before.iter().zip(after).position(|(before, after)| before != after) {
        Some(face) => {
            Err(Error::Invalid(format!("its face {face} is {:?}, not {:?}", after[face], before[face])))
        }
        None => Ok(()),
    }
}

fn is_array(path: &Path) -> bool {
    extension(path) == "npy"
}

fn read_faces(path: &Path, vertices: usize) -> Result<Vec<[u32; 3]>> {
    if is_array(path) {
        return Array::open(path)
            .and_then(|array| array.faces(vertices))
            .map_err(|fault| fault.in_file(path));
    }
    let mesh = read_mesh(path)?;
    match mesh.vertices().len() {
        count if count == vertices => Ok(mesh.faces().to_vec()),
        count => Err(Fault::new(format!("the mesh has {count} vertices, but the frames have {vertices}"))
            .in_file(path)),
    }
}

/// The files of `sources` in order, without the file of faces if a folder or a `*` took that in.
fn list(sources: &[impl AsRef<Path>], faces: Option<&Path>) -> Result<Vec<PathBuf>> {
    let real_faces = faces.and_then(|faces| faces.canonicalize().ok());
    let is_faces = |path: &Path| real_faces.is_some() && path.canonicalize().ok() == real_faces;
    let mut sources: Vec<&Path> = sources.iter().map(AsRef::as_ref).collect();
    sources.retain(|path| !(is_array(path) && is_faces(path)));
    let mut keyed: Vec<_> = sources.iter().map(|path| (natural_key(path), *path)).collect();
    keyed.sort();
    let words = |key: &[Run]| key.iter().map(|run| run.0.clone()).collect::<Vec<_>>();
    if sources.len() > 2 && keyed.array_windows().all(|[a, b]| a.0 != b.0 && words(&a.0) == words(&b.0)) {
        sources = keyed.into_iter().map(|(_, path)| path).collect();
    }
    let mut paths = Vec::new();
    for source in sources {
        if !source.is_dir() {
            paths.push(source.to_owned());
            continue;
        }
        let entries = source.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut found: Vec<PathBuf> = entries.map_err(|error| Fault::from(error).in_file(source))?;
        // Hidden files include the `._` twins that macOS leaves on other file systems.
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        found.retain(|path| !is_hidden(path) && !path.is_dir() && !is_faces(path));
        let takes_arrays = faces.is_some() || !found.iter().any(is_mesh_file);
        found.retain(|path| if takes_arrays { is_array(path) } else { is_mesh_file(path) });
        if found.is_empty() {
            let kinds = if faces.is_some() { ".npy file" } else { "mesh and no .npy file" };
            return Err(Fault::new(format!("the folder holds no {kinds}")).in_file(source));
        }
        found.sort_by_cached_key(|path| (natural_key(path), path.clone()));
        paths.append(&mut found);
    }
    Ok(paths)
}

/// Text in lower case, and the number after it as its length and its digits, which sort as it does.
type Run = (String, usize, String);

fn natural_key(path: &Path) -> Vec<Run> {
    let (text, mut runs) = (path.to_string_lossy().to_lowercase(), Vec::new());
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let digits;
        (digits, rest) = after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
        let digits = digits.trim_start_matches('0');
        runs.push((word.to_owned(), digits.len(), digits.to_owned()));
    }
    runs
}
