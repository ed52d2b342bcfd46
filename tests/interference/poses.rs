use osculate::{Point, Pose, Vector};

use crate::support::{pose, rng, vector};

#[test]
fn a_pose_places_as_its_isometry_does_and_reads_back_the_same() {
    let mut rng = rng(1);
    for _ in 0..2000 {
        let (pose, point) = (pose(&mut rng, 3.0), Point::from(vector(&mut rng, 3.0)));
        assert!((pose.place(&point) - pose.isometry() * point).norm() < 1e-14);
        let text = serde_json::to_string(&pose).unwrap();
        assert_eq!(serde_json::from_str::<Pose>(&text).unwrap(), pose);
        assert_eq!(text.parse::<Pose>().unwrap(), pose);
    }
}

#[test]
fn w_comes_last_and_a_rough_quaternion_is_normalised() {
    let quarter_turn: Pose = "1, 2, 3, 0, 0, 0.7, 0.7".parse().unwrap();
    assert!((quarter_turn.place(&Point::new(1.0, 0.0, 0.0)) - Point::new(1.0, 3.0, 3.0)).norm() < 1e-15);
}

#[test]
fn a_wrong_pose_says_why() {
    let cases = [
        ("1,2", "not 2"),
        ("1,2,x", "`x`"),
        ("1,nan,3", "not a number"),
        ("0,0,0,0,0,0,0", "length 0"),
        ("0,0,0,90,0,0,1", "length 90"),
    ];
    for (text, cause) in cases {
        let message = text.parse::<Pose>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(serde_json::from_str::<Pose>("[0,0,0,0,0,0,1,0]").is_err());
    assert!(Pose::identity().translated(&Vector::repeat(f64::INFINITY)).is_err());
}
