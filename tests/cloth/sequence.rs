//! Many frames.

use std::ops::ControlFlow;

use osculate::cloth::{CheckOptions, Frame, Sequence, TangleOptions};
use osculate::{Error, Mesh, Progress, Vector};

use crate::support::{mesh, moved, spiral};

fn sequence(frames: &[Mesh]) -> Sequence<'_> {
    Sequence::new(frames.len(), |k| {
        Ok(Frame { name: format!("f{k}"), cloth: frames[k].clone(), obstacles: vec![] })
    })
}

/// Two faces with an open seam, which `twin` pulls apart.
fn hinge(twin: i32, tip: [i32; 3]) -> Mesh {
    mesh(&[[0, 0, 0], [0, 4, 0], [4, 0, 0], [0, 0, twin], [0, 4, 0], tip], &[[0, 1, 2], [4, 3, 5]])
}

#[test]
fn frames_that_differ_say_how() {
    let how = |vertices, faces: &[[u32; 3]]| {
        let frames = [mesh(&[[0; 3]; 3], &[[0, 1, 2]]), mesh(&vec![[0; 3]; vertices], faces)];
        sequence(&frames).first_tangle(&TangleOptions::default()).unwrap_err().to_string()
    };
    assert!(how(3, &[[0, 1, 2]; 2]).starts_with("f1 differs from f0: it has 2 faces, not 1"));
    assert!(how(4, &[[0, 1, 2]]).contains("it has 4 vertices, not 3"));
    assert!(how(3, &[[0, 2, 1]]).contains("its face 0 is [0, 2, 1], not [0, 1, 2]"));
}

#[test]
fn welding_follows_the_first_frame() {
    let frames = [hinge(0, [0, 0, 4]), hinge(0, [4, 0, 0]), hinge(1, [0, 0, 4])];
    let mut welded = sequence(&frames).welded();
    assert_eq!(welded.check(1, &CheckOptions::default()).unwrap().meshes.cloth.faces()[1], [1, 0, 5]);
    assert_eq!(welded.first_tangle(&TangleOptions::default()).unwrap().frame, Some(0));
    assert!(welded.take_warnings().is_empty());
    assert!(welded.check(2, &CheckOptions::default()).unwrap().crossings.is_free());
    assert!(welded.take_warnings()[0].starts_with("f2: vertex 3 is welded to vertex 0"));
}

#[test]
fn a_tangled_start_gets_a_warning_beside_a_contact() {
    let frames = [spiral(1.4, 30.0), spiral(1.4, -20.0)];
    let mut sequence = sequence(&frames);
    assert_eq!(sequence.first_tangle(&TangleOptions::default()).unwrap().frame, Some(0));
    assert!(sequence.take_warnings().concat().contains("f0 is not free to begin with"));
}

#[test]
fn queries_can_be_stopped() {
    let frames = [0.0, 1.0].map(|y| moved(&spiral(0.5, 0.0), |p| p + Vector::y() * y));
    let (mut sequence, stop) = (sequence(&frames), || Progress::new(|_, _| ControlFlow::Break(())));
    for first in [false, true] {
        let checked = sequence.check(0, &CheckOptions { first, progress: stop(), ..Default::default() });
        let swept = sequence.first_tangle(&TangleOptions { first, progress: stop(), ..Default::default() });
        assert!(matches!((checked, swept), (Err(Error::Cancelled), Err(Error::Cancelled))));
    }
}
