//! Mesh and sphere files, in and out. `docs/formats.md` lists what each reader accepts.

mod builder;
mod collada;
mod fault;
mod fields;
mod frames;
mod gltf;
mod input;
mod json;
mod marks;
mod meshes;
mod npy;
mod npz;
mod obj;
mod off;
mod output;
mod part;
mod ply;
mod polygon;
mod queries;
mod scene;
mod spheres;
mod spreadsheet;
mod stl;
mod table;
mod text;
pub(crate) mod xml;

pub mod limits;

pub use frames::SequenceFiles;
pub(crate) use input::open_regular;
pub(crate) use json::without_place;
pub use marks::{write_colored_mesh, write_curves};
pub(crate) use meshes::read_points;
pub use meshes::{
    ReadOptions, is_mesh_file, read_mesh, read_mesh_with, read_mesh_with_warnings, write_mesh,
    write_mesh_like,
};
pub(crate) use part::read_part;
pub use queries::{LinearQuery, read_queries};
pub use spheres::{SphereFileOptions, SphereFormat, read_spheres, read_spheres_with_warnings, write_spheres};

// For the command line, the viewer and the experiments.
#[doc(hidden)]
pub use self::{
    json::explain_json,
    marks::{check_colored_output, check_curves_output},
    meshes::{check_mesh_output, read_obj_groups},
    output::{check_output, ensure_not_input, write_atomic},
    spheres::check_sphere_output,
    spreadsheet::spreadsheet_text,
    text::decode_text,
};
