//! Collisions of rigid meshes and cloth, with guarantees.
//!
//! ```
//! use osculate::measure::{MeasureOptions, measure};
//! use osculate::pack::{Budget, PackOptions, pack};
//!
//! let mesh = osculate::formats::read_mesh("builtin:gear")?;
//! let spheres = pack(&mesh, &PackOptions { budget: Budget::Spheres(12), ..Default::default() })?;
//! let measures = measure(&mesh, &spheres, &MeasureOptions::default())?;
//! assert_eq!(measures.levels[0].covers_solid, Some(true));
//! # Ok::<(), osculate::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read or make a [`Mesh`] | [`formats`], [`shapes`] |
//! | Cover it with spheres, and judge anyone's | [`pack`], [`measure`], [`spheres`], [`compare`] |
//! | Test two meshes, and part them | [`proximity`], [`interference`] |
//! | Get the points at which they touch, for a solver | [`contact`] |
//! | Find the first contact of moving bodies | [`motion`], [`continuous`] |
//! | Check cloth against itself | [`cloth`] |
//! | Run many bodies, or cover a whole robot | [`world`], [`robot`] |
//!
//! Coordinates are `f64`, in [`nalgebra`]'s types. Work runs on rayon's current pool, and no result
//! depends on its size.
//!
//! Build options with `..Default::default()`, so that a later release can add to them. What these pages
//! show is kept from release to release; hidden items serve the project's own programs, and are not.

mod bvh;
mod error;
mod narrow;
mod progress;
mod random;
mod simd;
mod statistics;

pub mod cloth;
pub mod compare;
pub mod contact;
pub mod continuous;
pub mod formats;
pub mod geometry;
pub mod interference;
pub mod measure;
pub mod mesh;
pub mod motion;
pub mod pack;
#[doc(hidden)]
pub mod presentation;
pub mod proximity;
pub mod robot;
pub mod shapes;
pub mod spheres;
pub mod world;

pub use error::{Error, Place, Result};
pub use geometry::{Aabb, Point, Pose, Sphere, Vector};
pub use mesh::Mesh;
pub use nalgebra;
pub use progress::Progress;
pub use spheres::{Level, SphereTree};
pub use statistics::Estimate;
