//! Poses and screws, as flags and as the JSON of a case.
#![no_main]

use osculate::Pose;
use osculate::motion::{Motion, Screw};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let start = Pose::identity();
    let pose = text.parse::<Pose>().ok().or_else(|| serde_json::from_str(text).ok());
    let screw = text.parse::<Screw>().ok().or_else(|| serde_json::from_str(text).ok());
    let motions =
        [pose.map(|end| Motion::between(start, end)), screw.map(|screw| Motion::screw(start, screw))];
    for motion in motions.iter().flatten() {
        assert!(motion.pose_at(0.7).isometry().to_matrix().iter().all(|number| number.is_finite()));
    }
});
