//! Which faces meet, in integers and with none of the library's geometry.
//!
//! What two faces have in common is convex, and each of its corners is a vertex, a crossing of two
//! edges, or a crossing of an edge and a plane. So try all of those.

use osculate::{Aabb, Mesh, Point};

type Whole = osculate::nalgebra::Vector3<i128>;

/// A point as a numerator over a positive denominator.
type Ratio = (Whole, i128);

fn is_on_segment((point, scale): Ratio, a: Whole, b: Whole) -> bool {
    let (from_a, from_b) = (point - a * scale, point - b * scale);
    from_a.cross(&(b - a)) == Whole::zeros() && (0..3).all(|k| from_a[k].signum() * from_b[k].signum() <= 0)
}

fn edges([a, b, c]: [Whole; 3]) -> [(Whole, Whole); 3] {
    [(a, b), (b, c), (c, a)]
}

fn normal([a, b, c]: [Whole; 3]) -> Whole {
    (b - a).cross(&(c - a))
}

fn is_in_face((point, scale): Ratio, face: [Whole; 3]) -> bool {
    let is_left = |(a, b): (Whole, Whole)| (b - a).cross(&(point - a * scale)).dot(&normal(face)) > 0;
    (point - face[0] * scale).dot(&normal(face)) == 0 && edges(face).into_iter().all(is_left)
        || edges(face).into_iter().any(|(a, b)| is_on_segment((point, scale), a, b))
}

/// The corners of what two faces have in common, and whether they are a pair.
pub fn common(mesh: &Mesh, pair: [u32; 2]) -> (Vec<Point>, bool) {
    let whole = |vertex: u32| mesh.vertices()[vertex as usize].coords.map(|c| c as i128);
    let mut indices = pair.map(|face| mesh.faces()[face as usize]);
    let [first, second] = indices.map(|face| face.map(whole));
    let mut points: Vec<Ratio> = first.iter().chain(&second).map(|&corner| (corner, 1)).collect();
    for (own, other) in [(first, second), (second, first)] {
        for (p, q) in edges(own) {
            let across = edges(other).map(|(a, b)| (a, (q - p).cross(&(b - a)).cross(&(b - a))));
            for (origin, normal) in across.into_iter().chain([(other[0], normal(other))]) {
                let (part, all) = ((origin - p).dot(&normal), (q - p).dot(&normal));
                points.extend((all != 0).then(|| ((p * all + (q - p) * part) * all.signum(), all.abs())));
            }
        }
    }
    points.retain(|&point| is_in_face(point, first) && is_in_face(point, second));
    let shared: Vec<Whole> = indices[0].into_iter().filter(|v| indices[1].contains(v)).map(whole).collect();
    let is_shared = |point| shared.iter().any(|&a| shared.iter().any(|&b| is_on_segment(point, a, b)));
    indices.iter_mut().for_each(|face| face.sort_unstable());
    let is_pair = indices[0] == indices[1] || !points.iter().all(|&point| is_shared(point));
    (points.iter().map(|(point, scale)| point.map(|c| c as f64 / *scale as f64).into()).collect(), is_pair)
}

pub fn pairs(mesh: &Mesh) -> Vec<[u32; 2]> {
    let boxes: Vec<Aabb> = (0..mesh.faces().len()).map(|face| Aabb::around(mesh.triangle(face))).collect();
    let count = boxes.len() as u32;
    let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
    all.filter(|&[a, b]| boxes[a as usize].overlaps(&boxes[b as usize]) && common(mesh, [a, b]).1).collect()
}
