//! A robot beside published spheres and beside morphit, on one thread: `cargo run --release --bin
//! robots-beside-morphit -p osculate-morphit-bench -- URDF SRDF [MODEL...] [PLOT.svg]`.

mod peer;
#[path = "../support/mod.rs"]
mod support;

use osculate::Result;
use osculate::formats::write_atomic;
use osculate::pack::Budget;
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::robot::{
    Robot, RobotMeasures, RobotOptions, RobotPackOptions, SphereModel, grow_to_cover, measure, pack,
    read_model,
};

const BUDGETS: [usize; 8] = [20, 30, 45, 70, 100, 140, 200, 400];

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("a thread can start");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [urdf, srdf, files @ ..] = &arguments[..] else {
        return Err(osculate::Error::Invalid("give a URDF, an SRDF, and models or an .svg to write".into()));
    };
    let read = || Robot::read(urdf, &RobotOptions { srdf: Some(srdf.into()), ..RobotOptions::default() });
    println!(
        "| Model | Spheres | Uncovered | Worst gap | Grown: waste | blocked | Ours: waste | blocked | Waste ratio | Time | morphit |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|");
    for file in files {
        if file.ends_with(".svg") { plot(&read()?, file)? } else { row(read, file)? }
    }
    Ok(())
}

fn audit(robot: &Robot, model: &SphereModel) -> Result<RobotMeasures> {
    measure(robot, model, &Default::default())
}

fn blocked(measures: &RobotMeasures) -> f64 {
    measures.blocked_poses.as_ref().map_or(f64::NAN, |blocked| 100.0 * blocked.share.value)
}

fn options(count: usize, unblock: bool) -> RobotPackOptions {
    RobotPackOptions { budget: Budget::Spheres(count), unblock, ..RobotPackOptions::default() }
}

/// Our time includes reading the robot.
fn row(read: impl Fn() -> Result<Robot>, file: &str) -> Result<()> {
    let (robot, theirs) = (read()?, read_model(file)?);
    let (published, grown) =
        (audit(&robot, &theirs)?, audit(&robot, &grow_to_cover(&robot, &theirs, &Default::default())?)?);
    let (model, seconds) = support::cpu_seconds(|| pack(&read()?, &options(published.spheres, true)));
    let model = model?;
    let ours = audit(&robot, &model)?;
    assert!(ours.covers_surface && grown.covers_surface, "a gap is left");
    let time =
        |link: &osculate::robot::Link| Some(peer::morphit(link.mesh()?, model.links[link.name()].len()).1);
    println!(
        "| {file} | {} | {:.0}% | {:.0} mm | {:.1} L | {:.1}% | {:.1} L | {:.1}% | {:.2} | {seconds:.1} s | {:.1} s |",
        published.spheres,
        100.0 * published.surface_uncovered.value,
        1e3 * published.worst_gap.unwrap_or(f64::INFINITY),
        1e3 * grown.waste_volume.value,
        blocked(&grown),
        1e3 * ours.waste_volume.value,
        blocked(&ours),
        ours.waste_volume.value / grown.waste_volume.value,
        robot.links().iter().filter_map(time).sum::<f64>(),
    );
    Ok(())
}

fn plot(robot: &Robot, file: &str) -> Result<()> {
    let (mut curves, links) = (Vec::new(), robot.links().len());
    for (name, unblock) in [("default", true), ("--no-unblock", false)] {
        let point = |count: usize| {
            let found = audit(robot, &pack(robot, &options(count, unblock))?)?;
            let named = found.named_poses.iter().filter(|pose| pose.is_blocked()).count();
            let (share, waste) = (blocked(&found), 1e3 * found.waste_volume.value);
            eprintln!(
                "{name}, {count} spheres: {share:.1}% and {named} named poses blocked, {waste:.2} L of waste"
            );
            Ok([count as f64, share])
        };
        let points = BUDGETS.into_iter().filter(|&count| count >= links).map(point);
        curves.push(Curve::new(name, points.collect::<Result<Vec<_>>>()?));
    }
    let svg = Plot { x: Axis::log("spheres"), y: Axis::log("free poses blocked (%)"), curves }.to_svg()?;
    write_atomic(file, |out| out.write_all(svg.as_bytes()))
}
