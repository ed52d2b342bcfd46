//! A URDF, then after a zero byte its SRDF, and the files that are written from them.
#![no_main]

use osculate::robot::{Robot, RobotOptions, read_model};
use osculate_fuzz::{with_file, write_model};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    let (urdf, srdf) = (files.next().unwrap_or_default(), files.next());
    with_file("input.urdf", urdf, |path| {
        let read = |srdf| Robot::read(path, &RobotOptions { srdf, ..Default::default() });
        let robot = srdf
            .map_or_else(|| read(None), |srdf| with_file("input.srdf", srdf, |srdf| read(Some(srdf.into()))));
        if let Ok(robot) = robot {
            let [urdf, yaml, xrdf] =
                ["output.urdf", "output.yml", "output.xrdf"].map(|name| path.with_file_name(name));
            write_model(&robot, &[&urdf, &yaml, &xrdf], &Default::default());
        }
        _ = read_model(path);
    });
});
