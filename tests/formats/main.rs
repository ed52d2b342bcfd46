//! Mesh and sphere files, read and written.

mod collada;
mod csv;
mod damage;
mod gltf;
mod obj;
mod off;
mod output;
mod ply;
mod polygons;
mod reading;
mod spheres;
mod stl;
mod support;
mod templates;
