//! Whether a mesh needs oriented boxes, and which of its faces fan out from one vertex. Only speed depends on it.

use crate::Point;
use crate::cloth::objects::corners;
use crate::random::mix;

/// The hub of a face that has none.
pub(super) const NO_HUB: u32 = u32::MAX;

/// A vertex with this many faces around it is a hub.
const HUB_VALENCE: u32 = 32;

/// The mean aspect ratio from which OBBs save more than they cost.
const SLIVER_ASPECT: f64 = 12.0;

/// Likewise, the mean number of other faces at the corners of a face. In a regular mesh it is 15.
const CROWDED_NEIGHBOURS: usize = 64;

/// Whether a sample of the faces shows many slivers or large fans. It does not depend on how the mesh is turned.
pub(super) fn need_oriented_boxes(faces: &[[u32; 3]], vertices: &[Point]) -> bool {
    // Meshes repeat in regular patterns, so the sample has a random face from each run.
    let run = faces.len().div_ceil(512).max(8);
    let pick = |(faces, index): (&[[u32; 3]], u64)| faces[mix(index) as usize % faces.len()];
    let sample: Vec<[u32; 3]> = faces.chunks(run).zip(0..).map(pick).collect();
    mean_aspect(&sample, run, vertices) > SLIVER_ASPECT || mean_neighbours(sample, run) > CROWDED_NEIGHBOURS
}

/// The mean of the longest edge over the height on it. The AABB of a sliver overlaps about that many others,
/// but no more than there are slivers, so a few faces with no area count for little.
fn mean_aspect(sample: &[[u32; 3]], run: usize, vertices: &[Point]) -> f64 {
    let aspect = |&face: &[u32; 3]| {
        let [a, b, c] = corners(vertices, face);
        let longest = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
        longest / ((b - a).cross(&(c - a)).norm() + f64::MIN_POSITIVE)
    };
    let aspects: Vec<f64> = sample.iter().map(aspect).collect();
    let slivers = (run * aspects.iter().filter(|&&aspect| aspect > SLIVER_ASPECT).count()) as f64;
    aspects.iter().map(|aspect| aspect.min(slivers)).sum::<f64>() / sample.len() as f64
}

/// An estimate of the mean number of other faces at the three corners of a face.
fn mean_neighbours(mut sample: Vec<[u32; 3]>, run: usize) -> usize {
    let corners = sample.as_flattened_mut();
    corners.sort_unstable();
    // Two faces may meet in a sample by chance, so only a third and later ones count.
    let pairs: usize = corners.chunk_by(u32::eq).map(|fan| fan.len() * fan.len().saturating_sub(2)).sum();
    pairs * run / sample.len()
}

/// For each face, its corner of the highest valence if that is a hub.
pub(super) fn hubs(faces: &[[u32; 3]], vertices: usize) -> Vec<u32> {
    let mut valences = vec![0; vertices];
    faces.as_flattened().iter().for_each(|&vertex| valences[vertex as usize] += 1);
    let hub = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|vertex| (valences[vertex as usize], vertex));
        let (valence, vertex) = a.max(b).max(c);
        if valence >= HUB_VALENCE { vertex } else { NO_HUB }
    };
    faces.iter().map(hub).collect()
}
