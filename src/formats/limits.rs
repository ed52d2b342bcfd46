//! Sizes past which a file is refused. They lie well above real use.

/// Triangles in a mesh, after instancing.
pub const MAX_TRIANGLES: usize = 50_000_000;
/// Vertices in a mesh, after instancing: enough for a soup of [`MAX_TRIANGLES`].
pub const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// Nodes in a scene, after instancing.
pub const MAX_NODES: usize = 50_000_000;
/// Instances that a glTF file lists with `EXT_mesh_gpu_instancing`.
pub const MAX_GPU_INSTANCES: usize = 5_000_000;
/// Levels of nodes in a scene.
pub const MAX_NESTING: usize = 256;
/// Corners of one concave face. Cutting it into triangles takes more than linear time.
pub const MAX_CONCAVE_CORNERS: usize = 50_000;
/// Slots, used or not, in a `.sph` file that is written.
pub const MAX_SPH_SLOTS: usize = 10_000_000;
