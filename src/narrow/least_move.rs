//! The shortest translation that lies in some half-spaces, such as those that contacts ask for.
//!
//! If the best move for the earlier planes fails the next one, the best for all lies on that plane (Seidel 1991). Three
//! planes fix a point, so the search goes from the origin to a plane, to a crease and to a corner.

use super::minkowski::HalfSpace;
use crate::Vector;

/// By how much a move may be short of a plane, and still meet it.
#[derive(Clone, Copy)]
pub(crate) struct Slack {
    pub length: f64,
    /// Of the move's length. Planes at no greater angle than this are parallel.
    pub fraction: f64,
}

/// The shortest translation that meets all the planes to a millionth of its length, or `None` if they contradict
/// each other.
pub(crate) fn least_move(planes: &[HalfSpace]) -> Option<Vector> {
    let slack = Slack { length: 0.0, fraction: 1e-6 };
    meet_each(Vector::zeros(), planes, slack, |plane, earlier| least_move_on(plane, earlier, slack))
}

/// The shortest translation that lies on `first` and meets all the `others`, or `None` if there is none.
pub(crate) fn least_move_on(first: &HalfSpace, others: &[HalfSpace], slack: Slack) -> Option<Vector> {
    let onto = |from: Vector, along: Vector, plane: &HalfSpace, least_slope: f64| {
        let slope = plane.normal.dot(&along);
        (slope.abs() > least_slope).then(|| from + along * ((plane.offset - plane.normal.dot(&from)) / slope))
    };
    let foot = first.normal * first.offset;
    meet_each(foot, others, slack, |second, earlier| {
        // The slope across the crease is the squared sine of the angle between its two planes.
        let crease = first.normal.cross(&second.normal);
        let on_crease = onto(foot, crease.cross(&first.normal), second, slack.fraction.powi(2))?;
        meet_each(on_crease, earlier, slack, |third, earlier| {
            meet_each(onto(on_crease, crease, third, slack.fraction)?, earlier, slack, |_, _| None)
        })
    })
}

/// Where the `best` move so far fails a plane, `least_on` gives the best on that plane that meets those before it.
fn meet_each(
    mut best: Vector,
    planes: &[HalfSpace],
    slack: Slack,
    least_on: impl Fn(&HalfSpace, &[HalfSpace]) -> Option<Vector>,
) -> Option<Vector> {
    for (index, plane) in planes.iter().enumerate() {
        if plane.normal.dot(&best) < plane.offset - slack.length - slack.fraction * best.norm() {
            best = least_on(plane, &planes[..index])?;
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
