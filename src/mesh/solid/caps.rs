//! Closes a boundary loop with triangles.

use foldhash::HashSet;

use crate::geometry::predicates::project;
use crate::geometry::triangle;
use crate::{Point, Vector};

/// Triangles whose boundary is `rim` reversed: a cone on its middle, unless that would fold over
/// itself and the rim's projection can be triangulated.
pub(super) fn cap(rim: &[Point]) -> Vec<[Point; 3]> {
    if let &[a, b, c] = rim {
        return vec![[c, b, a]];
    }
    let middle = rim[0] + rim.iter().map(|corner| corner - rim[0]).sum::<Vector>() / rim.len() as f64;
    let cone: Vec<[Point; 3]> = (0..rim.len()).map(|k| [middle, rim[(k + 1) % rim.len()], rim[k]]).collect();
    let normal: Vector = cone.iter().map(triangle::vector_area).sum();
    if cone.iter().all(|corners| triangle::vector_area(corners).dot(&normal) >= 0.0) {
        return cone;
    }
    ears(rim, normal.iamax()).unwrap_or(cone)
}

/// `None` unless the triangles close the rim edge for edge.
fn ears(rim: &[Point], axis: usize) -> Option<Vec<[Point; 3]>> {
    let mut indices: Vec<u32> = Vec::new();
    let flat = rim.iter().map(|corner| project(&(corner - rim[0]).into(), axis));
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    let mut ears = indices.as_chunks::<3>().0.to_vec();
    let next = |corner: u32| (corner + 1) % rim.len() as u32;
    if ears.iter().any(|&[a, b, c]| next(a) == b || next(b) == c || next(c) == a) {
        ears.iter_mut().for_each(|ear| ear.reverse());
    }
    let mut open: HashSet<[u32; 2]> = (0..rim.len() as u32).map(|corner| [corner, next(corner)]).collect();
    for [from, to] in ears.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        if !open.remove(&[to, from]) && !open.insert([from, to]) {
            return None;
        }
    }
    // Ear clipping skips corners that are in line. Each run of them is closed by a fan of slivers.
    let mut chords: Vec<[u32; 2]> = open.iter().copied().filter(|&[from, to]| next(from) != to).collect();
    chords.sort_unstable();
    for [end, start] in chords {
        let mut corner = start;
        while corner != end {
            open.remove(&[corner, next(corner)]).then_some(())?;
            ears.extend((corner != start).then_some([start, next(corner), corner]));
            corner = next(corner);
        }
        open.remove(&[end, start]);
    }
    open.is_empty().then(|| ears.iter().map(|ear| ear.map(|corner| rim[corner as usize])).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_rim_is_capped_within_itself() {
        let outline =
            [[0, 0], [2, 0], [5, 0], [5, 5], [4, 5], [4, 1], [1, 1], [1, 5], [0, 5], [0, 3], [0, 2]];
        let mut rim = outline.map(|[x, y]| Point::new(x.into(), y.into(), 0.0));
        for expected in [-13.0, 13.0] {
            let triangles = cap(&rim);
            assert_eq!(triangles.iter().map(triangle::area).sum::<f64>(), 13.0);
            assert_eq!(triangles.iter().map(|t| triangle::vector_area(t).z).sum::<f64>(), expected);
            rim.reverse();
        }
    }
}
