//! The cloth as its mesh has it, which limits the thickness that makes sense for it.

use std::sync::OnceLock;

use super::Cloth;
use super::culling::Fans;
use super::objects::{Objects, corners};
use super::pairs::Candidate;
use crate::Point;

#[derive(Clone, Debug)]
pub(super) struct Rest {
    vertices: Vec<Point>,
    /// The least height of each face, in ascending order.
    heights: OnceLock<Vec<f64>>,
    fans: OnceLock<Fans>,
}

impl Rest {
    pub fn new(vertices: &[Point]) -> Self {
        Self { vertices: vertices.to_vec(), heights: OnceLock::new(), fans: OnceLock::new() }
    }

    fn heights(&self, objects: &Objects) -> &[f64] {
        let height = |&face: &[u32; 3]| {
            let [a, b, c] = corners(&self.vertices, face);
            let longest = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
            ((b - a).cross(&(c - a)).norm_squared() / longest.max(f64::MIN_POSITIVE)).sqrt()
        };
        self.heights.get_or_init(|| {
            let mut heights: Vec<f64> = objects.cloth().iter().map(height).collect();
            heights.sort_unstable_by_key(|height| height.to_bits());
            heights
        })
    }

    pub fn median_height(&self, objects: &Objects) -> f64 {
        self.heights(objects)[objects.cloth_faces / 2]
    }

    /// The distance of two features of the cloth that an edge joins, and `None` for any other pair.
    pub fn distance_of_neighbours(&self, objects: &Objects, pair: &Candidate) -> Option<f64> {
        if pair.obstacle(objects).is_some() {
            return None;
        }
        let fans = self.fans.get_or_init(|| Fans::unordered(objects.cloth(), objects.cloth_vertices));
        let (first, second) = pair.sides();
        let mut rims = first.iter().flat_map(|&vertex| fans.around(vertex as usize)).flat_map(|w| w.rim());
        rims.any(|end| second.contains(&end)).then(|| pair.distance(&corners(&self.vertices, pair.corners)))
    }
}

impl Cloth {
    /// What the user should know if `thickness` is above the height of some triangles of the cloth's mesh.
    #[doc(hidden)]
    pub fn thickness_warning(&self, thickness: f64) -> Option<String> {
        let heights = (thickness > 0.0).then(|| self.rest.heights(&self.objects))?;
        let (lower, all) = (heights.partition_point(|&height| height < thickness), heights.len());
        (lower > 0).then(|| {
            format!(
                "the thickness {thickness:?} is above the height of {lower} of the {all} triangles, the least being \
                 {:.3e}, so neighbours in the mesh are within it from the start",
                heights[0]
            )
        })
    }
}
