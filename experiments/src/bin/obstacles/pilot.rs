//! A scripted player.

use osculate::continuous::{self, SweepOptions, sweep_sphere};
use osculate::motion::Motion;
use osculate::{Point, Pose, Sphere, Vector};
use osculate_experiments::Result;

use crate::scene::{Game, OBSTACLE_RADIUS, REACH};

/// In seconds.
const AHEAD: f64 = 1.0;
/// A ball about the craft's origin that holds it.
const CRAFT: Sphere = Sphere::new(Point::new(0.0, 0.0, 0.0), 0.62);

/// Steers to the height that keeps the craft's ball clear of the obstacles' for longest; of equals, to the
/// nearest. If the balls already meet, it takes smaller ones.
pub fn steer(game: &mut Game<'_>) -> Result {
    let [x, now] = game.target;
    let mut heights: Vec<i32> = (-REACH..=REACH).collect();
    heights.sort_by_key(|y| ((y - now).abs(), y.abs()));
    let mut best = (0.0, now);
    for share in [1.0, 0.8, 0.6, 0.4, 0.2] {
        for &y in &heights {
            if best.0 < 1.0 {
                let time = time_clear(game, [x, y], share * OBSTACLE_RADIUS)?;
                best = if time > best.0 { (time, y) } else { best };
            }
        }
        if best.0 > 0.0 {
            break;
        }
    }
    game.target = [x, best.1];
    Ok(())
}

/// As a fraction of [`AHEAD`].
fn time_clear(game: &Game<'_>, target: [i32; 2], radius: f64) -> Result<f64> {
    let poses: Vec<Pose> =
        (0..=12).map(|k| game.craft_after(target, AHEAD * f64::from(k) / 12.0)).collect::<Result<_>>()?;
    let flight = Motion::through(&poses)?;
    let drift =
        Motion::between(Pose::identity(), Pose::new((Vector::x() * -game.speed() * AHEAD).as_slice())?);
    let mut first = 1.0f64;
    for obstacle in &game.obstacles {
        let ball = continuous::Obstacle::Sphere(Sphere::new((*obstacle.pose.translation()).into(), radius));
        let hit = sweep_sphere((&CRAFT, &flight), (ball, &drift), &SweepOptions::default())?;
        first = first.min(hit.map_or(1.0, |hit| hit.time));
    }
    Ok(first)
}
