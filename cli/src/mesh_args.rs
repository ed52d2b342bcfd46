//! The flags of every command that reads a mesh.

use std::path::{Path, PathBuf};

use osculate::Mesh;
use osculate::formats::{ReadOptions, read_mesh_with_warnings};
use osculate::mesh::Interior;
use osculate::shapes::BUILTIN_NAMES;

use crate::context::Context;
use crate::failure::Result;
use crate::output;

/// The help of a mesh argument.
pub fn mesh_help() -> String {
    format!(
        "An OBJ, STL, PLY, OFF, glTF, GLB or COLLADA file, or builtin:NAME ({})",
        BUILTIN_NAMES.join(", ")
    )
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading a mesh")]
pub struct MeshArgs {
    /// Multiply the coordinates of each mesh that is read: 0.001 turns millimetres into metres
    #[arg(long, value_name = "S", default_value_t = 1.0, value_parser = parse_scale)]
    pub scale: f64,
    /// Whether an open mesh has an inside
    #[arg(long, value_enum, value_name = "RULE", default_value_t)]
    interior: InteriorRule,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum InteriorRule {
    /// An open part is a solid, unless capping its holes would add more than half to its area
    #[default]
    Auto,
    /// Cap every hole, however wide
    Solid,
    /// Nothing is inside, even if the mesh is closed
    Sheet,
}

impl MeshArgs {
    /// `source`, if it is a file in which another program would find the mesh as it is read here.
    pub fn file(&self, source: &Path) -> Option<PathBuf> {
        (self.scale == 1.0 && source.is_file()).then(|| source.to_owned())
    }

    pub fn read(&self, source: &Path, context: &Context) -> Result<Mesh> {
        let (mesh, warnings) = context.watch("reading the mesh", |progress| {
            read_mesh_with_warnings(
                source,
                &ReadOptions { scale: self.scale, progress, ..Default::default() },
            )
        })?;
        warnings.iter().for_each(output::warn);
        Ok(self.with_interior(mesh))
    }

    pub fn with_interior(&self, mesh: Mesh) -> Mesh {
        mesh.with_interior(self.interior())
    }

    pub fn interior(&self) -> Interior {
        match self.interior {
            InteriorRule::Auto => Interior::Auto,
            InteriorRule::Solid => Interior::Solid,
            InteriorRule::Sheet => Interior::Sheet,
        }
    }
}

fn parse_scale(text: &str) -> std::result::Result<f64, &'static str> {
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale != 0.0);
    scale.ok_or("expected a finite number other than 0")
}
