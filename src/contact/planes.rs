//! The shortest translation that a set of contacts asks for.

use nalgebra::Matrix3;

use crate::Vector;
use crate::narrow::minkowski::HalfSpace;

/// A plane is met if a move is short of it by no more than this fraction of the move. Planes at a
/// smaller angle than this are parallel.
const SHORTFALL: f64 = 1e-6;

/// The shortest translation that meets all the planes, or `None` if they contradict each other.
///
/// If the best move for the earlier planes fails the next one, the best for all lies on that plane. Three planes
/// fix a point, so this recurs three deep (Seidel 1991).
pub(crate) fn least_move(planes: &[HalfSpace]) -> Option<Vector> {
    least_move_on(planes, &[])
}

fn least_move_on(planes: &[HalfSpace], active: &[HalfSpace]) -> Option<Vector> {
    // The nearest point of the active planes is a sum of their normals, whose weights the Gram matrix gives.
    let gram = Matrix3::from_fn(|i, j| match (active.get(i), active.get(j)) {
        (Some(first), Some(second)) => first.normal.dot(&second.normal),
        _ => f64::from(i == j),
    });
    let inverse =
        gram.try_inverse().filter(|_| active.len() <= 3 && gram.determinant() > SHORTFALL * SHORTFALL)?;
    let weights = inverse * Vector::from_fn(|i, _| active.get(i).map_or(0.0, |plane| plane.offset));
    let mut best: Vector = active.iter().zip(&weights).map(|(plane, &weight)| plane.normal * weight).sum();
    for (index, plane) in planes.iter().enumerate() {
        if plane.normal.dot(&best) < plane.offset - SHORTFALL * best.norm() {
            best = least_move_on(&planes[..index], &[active, &[*plane]].concat())?;
        }
    }
    Some(best)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::generator;

    /// Hildreth's method is slow, and plainly right.
    #[test]
    fn the_least_move_equals_that_of_repeated_projection() {
        let (mut rng, mut solved) = (generator(4, 0), 0);
        for count in (1..7).cycle().take(200) {
            let mut number = || rng.random_range(-1.0..1.0);
            let mut plane =
                || HalfSpace { normal: Vector::from_fn(|_, _| number()).normalize(), offset: number() };
            let planes: Vec<HalfSpace> = (0..count).map(|_| plane()).collect();
            let (mut plain, mut loads) = (Vector::zeros(), vec![0.0; count]);
            for (index, plane) in planes.iter().enumerate().cycle().take(5000 * count) {
                let change = (plane.offset - plane.normal.dot(&plain)).max(-loads[index]);
                (plain, loads[index]) = (plain + plane.normal * change, loads[index] + change);
            }
            match least_move(&planes) {
                Some(found) if found.norm() < 5.0 => {
                    assert!((found - plain).norm() < 1e-4, "{planes:?}");
                    solved += 1;
                }
                Some(_) => {}
                None => assert!(planes.iter().any(|plane| plane.normal.dot(&plain) < plane.offset - 1e-6)),
            }
        }
        assert!(solved > 100);
    }
}
