//! The frames of an animation: mesh files, or NumPy arrays of vertices with one list of faces.

mod listing;
mod names;
mod object;
mod quads;

use std::path::{Path, PathBuf};

use self::listing::{archive_has, is_array, list};
use self::object::Object;
use super::ReadOptions;
use super::fault::Fault;
use super::npy::{Array, Role};
use super::npz;
use crate::Result;
use crate::cloth::{Frame, Sequence};
use crate::error::ensure;
use crate::mesh::Interior;

/// The files of a cloth and its obstacles. `docs/cloth.md` has the rules for their order.
///
/// Each object has one frame, in which it stands still, or as many as the others that move.
#[derive(Clone, Debug)]
pub struct SequenceFiles {
    /// The cloth: meshes, `.npy` arrays or `.npz` archives of one or many frames, or folders of those.
    /// `walk.npz:verts` names one array of an archive.
    pub frames: Vec<PathBuf>,
    /// The faces of arrays: an array, an archive or a mesh. An archive that has its own needs none.
    pub faces: Option<PathBuf>,
    /// A mesh, an array or a folder for each obstacle.
    pub obstacles: Vec<PathBuf>,
    /// The faces of each obstacle that is made of arrays and has none, in their order.
    pub obstacle_faces: Vec<PathBuf>,
    /// Multiplies every coordinate; 1 by default.
    pub scale: f64,
    /// Whether an open obstacle has an inside.
    pub interior: Interior,
    #[doc(hidden)]
    pub _rest_default: (),
}

impl Default for SequenceFiles {
    fn default() -> Self {
        let (frames, faces, obstacles, obstacle_faces, interior) = Default::default();
        Self { frames, faces, obstacles, obstacle_faces, scale: 1.0, interior, _rest_default: () }
    }
}

impl SequenceFiles {
    /// Checks the scale, and that there is a file of faces for each object that needs one.
    pub fn check(&self) -> Result<()> {
        ReadOptions { scale: self.scale, ..ReadOptions::default() }.check()?;
        // The first frame's archive may have the faces for all.
        let has_faces =
            self.faces.is_some() || self.frames.first().is_some_and(|path| archive_has(path, Role::Faces));
        for source in self.frames.iter().filter(|_| !has_faces) {
            ensure!(
                !needs_faces(source),
                "{}: .npy frames hold no faces: give them with the option `faces`",
                source.display()
            );
        }
        let arrays: Vec<_> = self.obstacles.iter().filter(|source| needs_faces(source)).collect();
        let spare = self.obstacle_faces.get(arrays.len()).map(|faces| faces.display());
        let cause = match (arrays.get(self.obstacle_faces.len()), spare) {
            (Some(source), _) => {
                format!(
                    "{}: .npy frames hold no faces: give them with the option `obstacle_faces`",
                    source.display()
                )
            }
            (_, Some(faces)) => format!("no .npy obstacle is left for the faces {faces}"),
            _ => return Ok(()),
        };
        Err(crate::Error::Invalid(cause))
    }

    /// The frames, which are read one at a time, and every file that is read.
    pub fn open(&self) -> Result<(Sequence<'static>, Vec<PathBuf>)> {
        self.check()?;
        let (mut warnings, mut spare_faces) = (Vec::new(), self.obstacle_faces.iter());
        let (sender, receiver) = std::sync::mpsc::channel();
        let faces: Vec<&PathBuf> = self.faces.iter().chain(&self.obstacle_faces).collect();
        // An archive may be a frame, though it also gives the faces.
        let only_faces =
            Vec::from_iter(faces.iter().copied().filter(|path| !archive_has(path, Role::Vertices)));
        let others: Vec<&PathBuf> = only_faces.iter().copied().chain(&self.obstacles).collect();
        let files = list(&self.frames, self.faces.is_some(), &others, &mut warnings)?;
        let mut objects = vec![Object::open(files, self.faces.as_deref(), self.scale, &sender)?];
        let mut count = objects[0].count();
        for source in &self.obstacles {
            let own_faces = needs_faces(source).then(|| spare_faces.next()).flatten().map(PathBuf::as_path);
            let files = list(std::slice::from_ref(source), own_faces.is_some(), &only_faces, &mut warnings)?;
            let object = Object::open(files, own_faces, self.scale, &sender)?;
            if count > 1 && ![1, count].contains(&object.count()) {
                let other = if objects[0].count() > 1 { "the cloth" } else { "an earlier one" };
                let cause = format!("the obstacle has {} frames, but {other} has {count}", object.count());
                return Err(Fault::new(cause).in_file(source));
            }
            count = count.max(object.count());
            objects.push(object);
        }
        let paths =
            objects.iter().flat_map(Object::paths).chain(faces).map(|path| npz::file(path).into()).collect();
        let (named, interior) =
            (objects.iter().position(|object| object.count() == count).unwrap_or(0), self.interior);
        let read = move |frame| {
            let mesh = |object: &Object| if count == 1 { object.read_alone(0) } else { object.read(frame) };
            let obstacles = objects[1..].iter().map(|object| Ok(mesh(object)?.with_interior(interior)));
            Ok(Frame {
                name: objects[named].name(frame),
                cloth: mesh(&objects[0])?,
                obstacles: obstacles.collect::<Result<_>>()?,
            })
        };
        Ok((Sequence::new(count, read).with_warnings(warnings, receiver), paths))
    }
}

/// Whether `source` is an array, or a folder that holds some and no mesh, and its first array comes with no faces.
/// An archive that cannot be read needs none, so that opening it names the real fault.
fn needs_faces(source: &Path) -> bool {
    let paths = list(&[source.to_owned()], false, &[], &mut Vec::new()).unwrap_or_default();
    paths.iter().find(|path| is_array(path)).is_some_and(|path| match npz::split(path) {
        None => true,
        Some(_) => Array::open(path, Role::Vertices).is_ok() && !archive_has(path, Role::Faces),
    })
}
