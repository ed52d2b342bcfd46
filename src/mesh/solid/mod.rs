//! The one definition of a mesh's solid, which serves proofs and measures alike.
//!
//! The faces are never changed. Each gets a sign, and triangles are added until the signed surface has no
//! boundary. Its winding number is then an integer, which one ray finds exactly.

mod build;
mod caps;
mod carried;
mod dipoles;
mod doubt;
mod nesting;
mod patches;
mod shells;
mod soup;
mod stitch;
mod volume;
mod winding;

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub(crate) use self::carried::Carrier;
use self::soup::Soup;
use crate::bvh::Bvh;
use crate::{Aabb, Mesh, Point};

/// How to treat an open mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interior {
    /// An open part is a solid unless capping it would add more than half to its area.
    #[default]
    Auto,
    /// Cap every open part, however wide its holes.
    Solid,
    /// Nothing is inside, even if the mesh is closed.
    Sheet,
}

/// What "inside" means for a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SolidKind {
    /// Inside is where the winding number is positive, once each part is oriented.
    Closed,
    /// The same, once each hole is capped and each hairline crack sealed.
    Capped,
    /// Loose patches that together enclose something. The inside is an estimate: where the generalised
    /// winding number is above one half in magnitude. Only the surface's cover can be proven.
    Soup,
    /// Nothing is inside.
    Sheet,
}

impl fmt::Display for SolidKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Closed => "closed: inside is where the winding number is positive",
            Self::Capped => {
                "open: holes and cracks are capped, and inside is where the winding number is then positive"
            }
            Self::Soup => {
                "a soup of loose patches: inside is where the generalised winding number is beyond ±1/2"
            }
            Self::Sheet => "a sheet: nothing is inside, and there is no volume",
        })
    }
}

/// A mesh's oriented boundary. Its triangles are numbered with the faces first, then the caps.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub kind: SolidKind,
    /// The triangles that close holes and seal cracks.
    pub caps: Vec<[Point; 3]>,
    /// For each triangle: 1 if it faces out as given, -1 if in, 0 if it bounds nothing.
    pub signs: Vec<i8>,
    /// For each face, the same, except that a sheet's faces are 1 or -1 so as to agree with each other.
    pub facings: Vec<i8>,
    cap_bvh: Bvh,
    cap_mesh: OnceLock<Option<Box<Mesh>>>,
    has_loose_aabbs: OnceLock<bool>,
    soup: Option<Arc<Soup>>,
    /// The integral of the winding number.
    signed_volume: f64,
    pub(super) repairs: Repairs,
}

/// What it took to make a solid of the mesh.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Repairs {
    pub parts: usize,
    pub holes: usize,
    pub cracked_edges: usize,
    pub flipped_faces: usize,
}

impl Solid {
    /// Whether a closed surface bounds it, so that its cover can be proven.
    pub fn is_bounded(&self) -> bool {
        matches!(self.kind, SolidKind::Closed | SolidKind::Capped)
    }

    /// The widest gap that the solid's cracks and T-junctions may leave, if it has any.
    pub fn crack_width(&self, mesh: &Mesh) -> Option<f64> {
        (self.repairs.cracked_edges > 0).then(|| 2.0 * mesh.hairline())
    }

    /// Whether some faces are sheets, which bound nothing.
    pub fn has_sheets(&self) -> bool {
        self.signs.iter().zip(&self.facings).any(|(&sign, &facing)| sign == 0 && facing != 0)
    }

    /// The caps as a mesh of their own, if there are any. A welded soup has those of its copy.
    pub fn cap_mesh(&self) -> Option<&Mesh> {
        if let Some(Soup::Welded(copy)) = self.soup.as_deref() {
            return copy.solid().cap_mesh();
        }
        let build = || {
            let faces = (0..self.caps.len() as u32).map(|cap| [0, 1, 2].map(|k| 3 * cap + k)).collect();
            Mesh::new(self.caps.as_flattened().to_vec(), faces).ok().map(Box::new)
        };
        super::cached(&self.cap_mesh, build).as_deref()
    }

    /// The mesh whose solid this is: `mesh`, or a welded copy if that is a soup whose gaps can be closed.
    pub fn boundary<'a>(&'a self, mesh: &'a Mesh) -> &'a Mesh {
        match self.soup.as_deref() {
            Some(Soup::Welded(copy)) => copy.solid().boundary(copy),
            _ => mesh,
        }
    }

    /// How far the inside reaches around a point in it, given its `distance` from the faces and caps.
    /// For a soup this is an estimate, since its inside can end where there is no face.
    pub fn depth(&self, point: &Point, distance: f64) -> f64 {
        match self.soup.as_deref() {
            Some(Soup::Loose(field)) => distance * field.depth_fraction(point),
            _ => distance,
        }
    }

    /// A face or a cap.
    #[inline]
    pub fn triangle(&self, mesh: &Mesh, index: usize) -> [Point; 3] {
        match index.checked_sub(mesh.faces().len()) {
            Some(cap) => self.caps[cap],
            None => mesh.triangle(index),
        }
    }

    /// Offers `accept` the faces and caps whose boxes may touch `bounds`, until it accepts one.
    #[inline]
    pub fn find_overlapping(
        &self,
        mesh: &Mesh,
        bounds: &Aabb,
        mut accept: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let (found, faces) = (mesh.bvh().find_overlapping(bounds, &mut accept), mesh.faces().len());
        if found.is_some() || self.caps.is_empty() {
            return found;
        }
        self.cap_bvh.find_overlapping(bounds, |cap| accept(faces + cap)).map(|cap| faces + cap)
    }

    /// Visits the faces and caps whose boxes may touch `bounds`.
    #[inline]
    pub fn for_each_overlapping(&self, mesh: &Mesh, bounds: &Aabb, mut visit: impl FnMut(usize)) {
        self.find_overlapping(mesh, bounds, |index| {
            visit(index);
            false
        });
    }

    /// The nearest point of the faces and caps.
    pub fn closest_point(&self, mesh: &Mesh, point: &Point) -> Point {
        let on_face = mesh.closest_point(point).point;
        let on_cap = |cap: usize| crate::narrow::closest::closest_point(&self.caps[cap], point);
        let limit = (on_face - point).norm_squared();
        let nearer = self.cap_bvh.nearest(point, limit, |cap| (on_cap(cap) - point).norm_squared());
        nearer.map_or(on_face, |(cap, _)| on_cap(cap))
    }

    /// Whether `point` is in the solid or on its boundary.
    pub fn contains(&self, mesh: &Mesh, point: &Point) -> bool {
        mesh.bounds().contains(point)
            && match &self.soup {
                Some(soup) => soup.contains(point),
                None => {
                    self.is_bounded() && self.winding_number(mesh, point).is_none_or(|winding| winding > 0)
                }
            }
    }
}
