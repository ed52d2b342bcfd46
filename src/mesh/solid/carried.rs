//! A solid that moves with its mesh's vertices, as a body does in an animation.
//!
//! The signed faces and caps have no boundary, once equal positions count as one. They still have none wherever the
//! corners go, as long as equal corners stay equal. So the signs are kept and the caps follow their rims, which saves
//! the stitching, shelling and nesting of a new solid.

use foldhash::HashMap;

use super::{Solid, SolidKind};
use crate::bvh::Bvh;
use crate::geometry::triangle;
use crate::{Mesh, Point, Result, Vector};

/// How the solid of one mesh depends on its vertices.
#[derive(Clone, Debug)]
pub(crate) struct Carrier {
    /// Vertices that are at one position, and must stay so.
    twins: Vec<[u32; 2]>,
    /// The corners of each cap. Indices past the vertices' are of `apexes`.
    caps: Vec<[u32; 3]>,
    /// For each corner that is not a vertex, the vertices around it. It goes to their mean.
    apexes: Vec<Vec<u32>>,
}

impl Carrier {
    pub fn new(mesh: &Mesh) -> Self {
        let key = |point: &Point| [point.x, point.y, point.z].map(|c| (c + 0.0).to_bits());
        let (mut first_at, mut twins, count) = (HashMap::default(), Vec::new(), mesh.vertices().len() as u32);
        let mut is_used = vec![false; count as usize];
        mesh.faces().as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
        for (vertex, point) in (0..).zip(mesh.vertices()).filter(|&(vertex, _)| is_used[vertex as usize]) {
            let first: u32 = *first_at.entry(key(point)).or_insert(vertex);
            twins.extend((first != vertex).then_some([first, vertex]));
        }
        let (mut caps, mut apexes) = (Vec::new(), Vec::<Vec<u32>>::new());
        for cap in &mesh.solid().caps {
            let corners = cap.each_ref().map(|corner| {
                *first_at.entry(key(corner)).or_insert_with(|| {
                    apexes.push(Vec::new());
                    count + apexes.len() as u32 - 1
                })
            });
            for apex in corners.iter().filter_map(|corner| corner.checked_sub(count)) {
                apexes[apex as usize].extend(corners.iter().filter(|&&corner| corner < count));
            }
            caps.push(corners);
        }
        Self { twins, caps, apexes }
    }

    /// The carrier's `mesh` on other `vertices`, with its solid carried along. A soup, a mesh whose seams have opened
    /// and one that has turned inside out get a new solid when a query needs it.
    pub fn carry(&self, mesh: &Mesh, vertices: &[Point]) -> Result<Mesh> {
        let (moved, rest) = (mesh.with_vertices(vertices.to_vec())?, mesh.solid());
        let is_torn = self.twins.iter().any(|&[a, b]| vertices[a as usize] != vertices[b as usize]);
        if is_torn || rest.kind == SolidKind::Soup {
            return Ok(moved);
        }
        let mean = |rim: &Vec<u32>| {
            let sum: Vector = rim.iter().map(|&vertex| vertices[vertex as usize].coords).sum();
            Point::from(sum / rim.len().max(1) as f64)
        };
        let apexes: Vec<Point> = self.apexes.iter().map(mean).collect();
        let at = |corner: u32| {
            vertices.get(corner as usize).copied().unwrap_or_else(|| apexes[corner as usize - vertices.len()])
        };
        let mut solid = Solid::with_signs(rest.kind, rest.signs.clone(), rest.repairs);
        (solid.facings, solid.caps) =
            (rest.facings.clone(), self.caps.iter().map(|cap| cap.map(at)).collect());
        solid.cap_bvh = Bvh::over_triangles(solid.caps.len(), |cap| solid.caps[cap]);
        let center = moved.bounds().center();
        let cone = |(index, &sign): (usize, &i8)| {
            f64::from(sign) * triangle::cone_volume(&solid.triangle(&moved, index), &center)
        };
        solid.signed_volume = solid.signs.iter().enumerate().map(cone).sum();
        if solid.signed_volume >= 0.0 {
            moved.solid.get_or_init(|| solid);
        }
        Ok(moved)
    }
}
