//! The one place that chooses vector instructions, so that a test can choose others.

use fearless_simd::Level;

/// The best that this processor has.
#[inline]
pub(crate) fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = tests::FORCED.get() {
        return level;
    }
    Level::new()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::cloth::{Cloth, NearOptions};
    use crate::motion::Motion;
    use crate::pack::{Budget, PackOptions, pack};
    use crate::robot::{Checker, JointPath, Robot, Scene};
    use crate::world::BroadPhase;
    use crate::{Aabb, Point, Pose, Result, Vector, continuous, interference, proximity, shapes};

    thread_local! {
        pub static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// Between them, these queries run every vectorised loop.
    fn answers() -> Result<Vec<String>> {
        let (gear, ring) = (shapes::builtin("gear")?, shapes::torus(1.0, 0.4, 24, 12)?);
        let options = PackOptions { budget: Budget::Spheres(24), effort: 1, ..Default::default() };
        let mut answers = vec![format!("{:?}", pack(&gear, &options)?)];
        let tree = pack(&ring, &options)?;
        let (rest, still) = (ring.at(Pose::identity()), Motion::still(Pose::identity()));
        for step in 0..20 {
            let pose = Pose::new(&[0.15 * f64::from(step), 0.3, 0.2, 0.6, 0.0, 0.0, 0.8])?;
            let motion = Motion::between(Pose::new(&[1.0, 4.0, 0.0])?, pose);
            answers.extend([
                format!("{:?}", proximity::distance(gear.at(pose), rest)),
                format!("{:?}", tree.distance(&pose, &tree, &rest.pose)),
                format!("{:?}", gear.signed_distance(&pose.place(&Point::origin()))?),
                format!("{:?}", interference::separate(gear.at(pose), rest, &Default::default())?),
                format!(
                    "{:?}",
                    continuous::sweep(gear.along(&motion), ring.along(&still), &Default::default())?
                ),
            ]);
        }
        let arm = Robot::read("data/arm/arm.urdf", &Default::default())?;
        let checker = Checker::new(&arm, &Scene::read("data/arm/scene.json")?, &Default::default())?;
        for turn in (0..20).map(|step| 0.3 * f64::from(step)) {
            let (from, to) = ([turn, 0.4, 0.3, 0.5, 0.01], [turn + 1.0, 1.0, 0.8, -0.5, 0.02]);
            let contact = checker.sweep(&JointPath::edge(&from, &to), &Default::default())?;
            answers.push(format!("{:?} {contact:?}", checker.distance(&from)?));
        }
        let crumple =
            |p: &Point| p + Vector::new((5.0 * p.y).sin(), (7.0 * p.z).sin(), (6.0 * p.x).sin()) * 0.3;
        let (mut cloth, crumpled) =
            (Cloth::new(&ring, &[])?, Vec::from_iter(ring.vertices().iter().map(crumple)));
        let boxes = Vec::from_iter(gear.triangles().map(Aabb::around));
        answers.extend([
            format!("{:?}", cloth.check(&crumpled, &Default::default())?),
            format!("{:?}", cloth.sweep(ring.vertices(), &crumpled, &Default::default())?),
            format!("{:?}", cloth.near(&crumpled, &NearOptions { within: 0.05, ..Default::default() })?),
            format!("{:?}", cloth.advance(ring.vertices(), &crumpled, &Default::default())?),
            format!("{:?}", BroadPhase::default().pairs(&boxes, &[])?),
        ]);
        Ok(answers)
    }

    #[test]
    fn scalar_and_baseline_instructions_give_the_same_answers_to_the_bit() {
        let best = answers().unwrap();
        for level in [Level::fallback(), Level::baseline()] {
            let pool = rayon::ThreadPoolBuilder::new().start_handler(move |_| FORCED.set(Some(level)));
            let plain = pool.build().unwrap().install(answers).unwrap();
            best.iter().zip(plain).for_each(|(best, plain)| assert_eq!(*best, plain, "{level:?}"));
        }
    }
}
