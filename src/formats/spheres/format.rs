use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::Error;
use crate::formats::meshes::extension;

/// A kind of sphere file. Those that hold one level are written from a tree's last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SphereFormat {
    /// Our own JSON, with every level and its parents.
    Osculate,
    /// `{"spheres": [[x, y, z, r], ...]}`.
    Plain,
    /// Rows of `x,y,z,r`.
    Csv,
    /// The full tree of Bradshaw's spheretree, centred on the mesh's bounding box.
    Sph,
    /// foam's JSON: every level, without parents. A single level is written below a root.
    Foam,
    /// MorphIt's `{"centers": [...], "radii": [...], "mesh_path": "..."}`.
    MorphIt,
    /// An OBJ mesh of the spheres, to look at. It is not read back as spheres.
    Obj,
    /// A PLY mesh of the spheres, to look at. It is not read back as spheres.
    Ply,
    /// A binary glTF scene with a node for each level and a colour for each family, for Blender. It is not read
    /// back as spheres.
    Glb,
}

impl SphereFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Osculate,
        Self::Plain,
        Self::Csv,
        Self::Sph,
        Self::Foam,
        Self::MorphIt,
        Self::Obj,
        Self::Ply,
        Self::Glb,
    ];

    /// The name of each of [`Self::ALL`], as it is printed and parsed.
    pub const NAMES: &[&str] = &["osculate", "plain", "csv", "sph", "foam", "morphit", "obj", "ply", "glb"];

    /// The format that an extension, in any letter case, stands for. `.json` is our own.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Some(match extension(path.as_ref()).as_str() {
            "json" => Self::Osculate,
            "csv" => Self::Csv,
            "sph" => Self::Sph,
            "obj" => Self::Obj,
            "ply" => Self::Ply,
            "glb" => Self::Glb,
            _ => return None,
        })
    }

    /// Whether it is a mesh to look at, which is written but never read.
    pub(crate) fn is_mesh(self) -> bool {
        matches!(self, Self::Obj | Self::Ply | Self::Glb)
    }
}

impl fmt::Display for SphereFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for SphereFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)) {
            Some(index) => Ok(Self::ALL[index]),
            None => Err(Error::Invalid(format!(
                "{name:?} is not a sphere format: use {}",
                Self::NAMES.join(", ")
            ))),
        }
    }
}
