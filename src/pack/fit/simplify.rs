//! A simplified copy of a surface, by vertex clustering (Rossignac and Borrel 1993). It works on any
//! mesh, and keeps thin parts as degenerate triangles.

use hashbrown::{HashMap, HashSet};
use nalgebra::Matrix3;

use super::AssignedSurface;
use crate::Vector;
use crate::geometry::triangle;

impl AssignedSurface {
    /// About `count` triangles, on vertices of this surface.
    pub fn simplified(&self, count: usize) -> Self {
        let per_unit = 1.0 / (3.0 * self.area() / count as f64).sqrt().max(1.0 / count as f64);
        let mut numbers = HashMap::new();
        let cluster_of = |(point, &family): (&crate::Point, &u32)| {
            let (cell, next) =
                ([0, 1, 2].map(|k| ((point[k] + 1.0) * per_unit) as u32), numbers.len() as u32);
            *numbers.entry((cell, family)).or_insert(next)
        };
        let clusters: Vec<u32> = self.vertices.iter().zip(&self.families).map(cluster_of).collect();
        let mut coarse = Self::default();
        for vertex in self.representatives(&clusters, numbers.len()) {
            coarse.add_vertex(self.vertices[vertex], self.families[vertex], self.borders[vertex]);
        }
        let (mut seen, mut segments) = (HashSet::new(), Vec::new());
        for triangle in &self.triangles {
            let mut merged = triangle.map(|vertex| clusters[vertex as usize]);
            merged.sort_unstable();
            let [a, b, c] = merged;
            if a != b && b != c {
                if seen.insert(merged) {
                    coarse.triangles.push(merged);
                    seen.extend([[a, b, b], [b, c, c], [a, c, c]]);
                }
            } else if a != c {
                segments.push([a, c, c]);
            }
        }
        coarse.triangles.extend(segments.into_iter().filter(|&segment| seen.insert(segment)));
        coarse
    }

    /// Each cluster's vertex on the most borders, and of those the nearest to its faces' planes (Garland
    /// and Heckbert 1997). So corners and creases stay where they are.
    fn representatives(&self, clusters: &[u32], count: usize) -> Vec<usize> {
        let mut quadrics = vec![(Matrix3::zeros(), Vector::zeros()); count];
        for &triangle in &self.triangles {
            let corners = self.corners(triangle);
            let normal = triangle::vector_area(&corners);
            let weighted = normal / normal.norm().max(f64::MIN_POSITIVE);
            let (square, linear) = (weighted * normal.transpose(), weighted * normal.dot(&corners[0].coords));
            for vertex in triangle {
                let quadric = &mut quadrics[clusters[vertex as usize] as usize];
                quadric.0 += square;
                quadric.1 += linear;
            }
        }
        let mut best = vec![((0, f64::NEG_INFINITY), 0); count];
        for (vertex, (point, &cluster)) in self.vertices.iter().zip(clusters).enumerate() {
            let (square, linear) = &quadrics[cluster as usize];
            let merit = (self.borders[vertex], (linear * 2.0 - square * point.coords).dot(&point.coords));
            if merit > best[cluster as usize].0 {
                best[cluster as usize] = (merit, vertex);
            }
        }
        best.into_iter().map(|(_, vertex)| vertex).collect()
    }
}
