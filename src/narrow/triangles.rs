//! Triangle against triangle, by orientation signs alone (Guigue and Devillers 2003).
//!
//! If each triangle straddles the other's plane, each cuts an interval from the line where the planes
//! meet. An interval ends on the two edges at the corner that is alone on its side. Four more signs order
//! those ends along the line, which tells whether the intervals overlap and which edges bound the overlap.

use super::degenerate;
use super::plane::Plane;
use crate::Point;
use crate::geometry::perturbation::{PERTURBATIONS, pierces, side};

/// What [`classify`] does with a sign that is zero, or too near it for floating point to tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ties {
    /// Answer [`Crossing::Degenerate`].
    Report,
    /// Decide it exactly, with the first triangle moved by simulation of simplicity.
    Perturb,
}

pub(crate) enum Crossing {
    Apart,
    /// They cross in the segment between these two points. It runs along the second triangle's normal
    /// cross the first's.
    Segment([Piercing; 2]),
    /// They may touch, lie in one plane, or have no area.
    Degenerate,
}

/// An edge of one triangle that passes through the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piercing {
    /// 0 if the edge is the first triangle's, 1 if the second's.
    pub owner: usize,
    /// The edge runs from this corner to the next.
    pub corner: usize,
    /// Whether it then runs from behind the other triangle to its front.
    pub is_rising: bool,
}

impl Piercing {
    /// 0 if the segment starts here, and 1 if it ends here.
    #[inline(always)]
    fn end_of_segment(&self) -> usize {
        usize::from(self.is_rising == (self.owner == 0))
    }
}

#[inline(always)]
pub(crate) fn classify(triangles @ [a, b]: [&[Point; 3]; 2], ties: Ties) -> Crossing {
    let tie = || if ties == Ties::Perturb { classify_perturbed(triangles) } else { Crossing::Degenerate };
    let sides = match [Plane::new(b).sides(a), Plane::new(a).sides(b)] {
        [Some(0b000 | 0b111), _] | [_, Some(0b000 | 0b111)] => return Crossing::Apart,
        [Some(first), Some(second)] => [first, second],
        _ => return tie(),
    };
    let corners = [lone_corner_first(sides[0]), lone_corner_first(sides[1])];
    let ([a0, a1, a2], [b0, b1, b2]) = (corners[0].map(|k| a[k]), corners[1].map(|k| b[k]));
    // Bit 2i + j orders the edge from a0 to corner i + 1 and the edge from b0 to corner j + 1.
    let order = match [Plane::new(&[b0, a0, a1]).sides(&[b1, b2]), Plane::new(&[b0, a0, a2]).sides(&[b1, b2])]
    {
        [Some(low), Some(high)] => low | high << 2,
        _ => return tie(),
    };
    if order == 0b0000 || order == 0b1111 {
        return Crossing::Apart;
    }
    // An edge pierces the other triangle if that one's two edges pass on either side of it. Two bits are
    // set here, of the first triangle's two edges and then the second's.
    let (of_first, of_second) = (order ^ order >> 1, order ^ order >> 2);
    let edges = of_first & 1 | of_first >> 1 & 2 | (of_second & 3) << 2;
    let piercing = |bit: u32| {
        let (owner, ends_at_lone) = (bit as usize / 2 % 2, bit % 2 == 1);
        let lone_is_in_front = sides[owner] >> corners[owner][0] & 1 == 1;
        let corner = corners[owner][2 * usize::from(ends_at_lone)];
        Piercing { owner, corner, is_rising: ends_at_lone == lone_is_in_front }
    };
    let ends = [piercing(edges.trailing_zeros()), piercing(7 - (edges | 1).leading_zeros())];
    let start = ends[0].end_of_segment();
    Crossing::Segment([ends[start], ends[1 - start]])
}

/// The corners in cyclic order, from the one whose bit in `sides` is unlike the others.
#[inline(always)]
fn lone_corner_first(sides: u8) -> [usize; 3] {
    const ORDERS: [[usize; 3]; 4] = [[0, 1, 2], [0, 1, 2], [1, 2, 0], [2, 0, 1]];
    ORDERS[usize::from(sides.min(!sides & 7) & 3)]
}

/// Tests each edge against the other triangle, in exact signs. A triangle with no area is pierced by nothing,
/// but two of its edges may pierce the other. Their segment has no length, and keeps the curve connected.
#[cold]
fn classify_perturbed(triangles: [&[Point; 3]; 2]) -> Crossing {
    let mut ends = [None; 2];
    for owner in 0..2 {
        let (own, other, perturbation) = (triangles[owner], triangles[1 - owner], PERTURBATIONS[owner]);
        let sides = own.each_ref().map(|point| side(point, other, perturbation));
        if sides == [1; 3] || sides == [-1; 3] {
            return Crossing::Apart;
        }
        for (corner, next) in [(0, 1), (1, 2), (2, 0)] {
            if sides[corner] != sides[next]
                && pierces([&own[corner], &own[next]], sides[next], other, perturbation)
            {
                let piercing = Piercing { owner, corner, is_rising: sides[next] > 0 };
                ends[piercing.end_of_segment()] = Some(piercing);
            }
        }
    }
    if let [Some(start), Some(end)] = ends { Crossing::Segment([start, end]) } else { Crossing::Apart }
}

/// Whether two triangles share a point, exactly.
#[inline]
pub(crate) fn intersect(first: &[Point; 3], second: &[Point; 3]) -> bool {
    match classify([first, second], Ties::Report) {
        Crossing::Apart => false,
        Crossing::Segment(_) => true,
        Crossing::Degenerate => degenerate::triangles_intersect(first, second),
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::Vector;
    use crate::geometry::perturbation::crossing_number;
    use crate::random::generator;

    /// Pairs of triangles on small grids, which tie in every way.
    fn pairs() -> impl Iterator<Item = [[Point; 3]; 2]> {
        let mut rng = generator(2, 0);
        (0..6000).map(move |case| {
            let counts = [[3, 3, 3], [4, 4, 1], [5, 1, 1], [2, 2, 2], [40, 40, 40]][case % 5];
            [(); 2].map(|()| [(); 3].map(|()| counts.map(|n| f64::from(rng.random_range(0..n))).into()))
        })
    }

    /// Separating axes, which are exact on a small grid. The triangles are apart exactly if the point of
    /// their Minkowski difference that is closest to the origin is not zero. It lies on a corner, edge or
    /// face of that.
    fn intersect_by_axes(a: &[Point; 3], b: &[Point; 3]) -> bool {
        let differences: Vec<Vector> = a.iter().flat_map(|p| b.iter().map(move |q| p - q)).collect();
        let separates = |axis: Vector| differences.iter().all(|d| d.dot(&axis) > 0.0);
        !differences.iter().any(|&u| {
            separates(u)
                || differences.iter().any(|&v| {
                    separates((v - u).cross(&u).cross(&(v - u)))
                        || differences.iter().any(|&w| separates((v - u).cross(&(w - u))))
                })
        })
    }

    #[test]
    fn triangles_intersect_as_separating_axes_say() {
        for [a, b] in pairs() {
            assert_eq!(intersect(&a, &b), intersect_by_axes(&a, &b), "{a:?} {b:?}");
        }
    }

    #[test]
    fn perturbed_segments_end_on_the_edges_that_pierce() {
        for triangles in pairs() {
            let mut expected = Vec::new();
            for (owner, corner) in (0..6).map(|k| (k / 3, k % 3)) {
                let edge = [&triangles[owner][corner], &triangles[owner][(corner + 1) % 3]];
                let number = crossing_number(edge, &triangles[1 - owner], PERTURBATIONS[owner]);
                expected.extend((number != 0).then_some((owner, corner, number > 0)));
            }
            expected.sort_by_key(|&(owner, _, is_rising)| is_rising == (owner == 0));
            let found = match classify(triangles.each_ref(), Ties::Perturb) {
                Crossing::Apart => Vec::new(),
                Crossing::Segment(ends) => ends.map(|end| (end.owner, end.corner, end.is_rising)).to_vec(),
                Crossing::Degenerate => panic!("{triangles:?}"),
            };
            assert_eq!(found, expected, "{triangles:?}");
        }
    }
}
