use std::f64::consts::{PI, TAU};

use osculate::motion::{Motion, Screw};
use osculate::nalgebra::{Isometry3, Unit, UnitQuaternion};
use osculate::{Point, Pose, Vector};

use crate::support::Random;

fn assert_close(first: &Pose, second: &Pose, within: f64) {
    let off =
        (first.rotation() - second.rotation()).amax() + (first.translation() - second.translation()).amax();
    assert!(off <= within, "{first:?} is {off:e} from {second:?}");
}

#[test]
fn a_screw_about_an_axis_turns_and_slides() {
    let mut random = Random::new(1);
    for angle in [0.0, 1e-200, -1e-12, 1e-5, 1.0, PI, -TAU, 400.0] {
        let (start, axis, point) = (random.pose(2.0), random.vector(), Point::from(random.vector()));
        let screw = Screw::about(&axis, &point, angle, 0.7).unwrap();
        for time in [0.0, 0.3, 1.0] {
            let mut plain = *start.isometry();
            let turn = UnitQuaternion::from_axis_angle(&Unit::new_normalize(axis), angle * time);
            plain.append_rotation_wrt_point_mut(&turn, &point);
            plain.translation.vector += axis.normalize() * 0.7 * time;
            assert_close(&screw.pose_at(&start, time).unwrap(), &plain.try_into().unwrap(), 1e-12);
        }
        if angle.abs() >= 1.0 {
            assert!((screw.axis_point(&Point::origin()).unwrap() - point).cross(&axis).norm() < 1e-14);
            let peer: Isometry3<f64> = screw.to_parry(&start).position_at_time(0.3).into();
            assert_close(&screw.pose_at(&start, 0.3).unwrap(), &peer.try_into().unwrap(), 1e-12);
        }
    }
}

#[test]
fn the_screw_between_two_poses_is_the_shortest_and_ends_on_the_second() {
    let mut random = Random::new(2);
    for angle in [0.0, 1e-170, 1e-17, 1e-9, 0.5, PI - 1e-9, PI, 4.0].repeat(20) {
        let from = random.pose(3.0);
        let to = Isometry3::new(random.vector(), random.vector().normalize() * angle) * from.isometry();
        let screw = Screw::between(&from, &to.try_into().unwrap());
        assert_close(&screw.pose_at(&from, 1.0).unwrap(), &to.try_into().unwrap(), 2e-14);
        assert!((screw.angular_velocity().norm() - angle.min(TAU - angle)).abs() < 1e-14);
    }
}

#[test]
fn velocities_are_the_slopes_of_the_paths() {
    let mut random = Random::new(3);
    let (linear, angular, point) = (random.vector(), random.vector() * 5.0, Point::from(random.vector()));
    let screw = Screw::from_velocity(&linear, &angular, &point).unwrap();
    assert_eq!(screw.velocity_at(&point), linear);
    let poses = [(); 4].map(|()| random.pose(1.0));
    let path = Motion::through(&poses).unwrap();
    (0..4).for_each(|k| assert_close(&path.pose_at(k as f64 / 3.0), &poses[k], 1e-14));
    for motion in [Motion::screw(poses[0], screw), path] {
        for time in [0.1, 0.5, 0.9] {
            let at = |time| motion.pose_at(time).place(&point);
            let slope = (at(time + 1e-6) - at(time - 1e-6)) / 2e-6;
            assert!((motion.screw_at(time).velocity_at(&at(time)) - slope).norm() < 1e-7);
        }
    }
}

#[test]
fn a_wrong_screw_is_refused_with_its_cause() {
    for (text, cause) in [
        ("0,0,0,0,0,0,1,0", "axis must not be zero"),
        ("0,0,1,0,0,0,1e6,0", "10000 turns at most"),
        ("0,0,1,0,0,0,1,nan", "slide has a value"),
        ("0,0,1,0,0,0,1", "8 numbers"),
        ("0,0,1,0,0,0,pi,0", "`pi` is not a number"),
    ] {
        assert!(text.parse::<Screw>().unwrap_err().to_string().contains(cause), "{text}");
    }
    assert!(Motion::through(&[]).is_err());
    assert!(
        Screw::about(&Vector::x(), &Point::origin(), 0.0, 1.0)
            .unwrap()
            .pose_at(&Pose::identity(), f64::NAN)
            .is_err()
    );
}
