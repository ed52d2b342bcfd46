//! A URDF, then after a zero byte its SRDF.
#![no_main]

use osculate::robot::{Robot, RobotOptions, read_model};
use osculate_fuzz::with_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    let (urdf, srdf) = (files.next().unwrap_or_default(), files.next());
    with_file("input.urdf", urdf, |path| {
        let read = |srdf| Robot::read(path, &RobotOptions { srdf, ..Default::default() });
        _ = srdf
            .map_or_else(|| read(None), |srdf| with_file("input.srdf", srdf, |srdf| read(Some(srdf.into()))));
        _ = read_model(path);
    });
});
