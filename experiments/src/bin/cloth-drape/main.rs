//! Does a falling sheet stay free of crossings, and keep moving, when its contacts are handled?

mod solver;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::cloth::{CheckOptions, Cloth};
use osculate::formats::{ensure_not_input, write_mesh};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::{Mesh, Point, Vector, shapes};
use osculate_experiments::{CommonArgs, MeshArgs, Named, Result, Run, mean, say};
use rand::RngExt;
use serde::Serialize;

use crate::solver::{STEP, Solver};

const STEPS_IN_FRAME: usize = 5;

/// Drops a sheet over a ball, or each of your meshes, in the wind, with and without contact handling, and checks every frame
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
    /// A mesh to fall on, as if it were an argument
    #[arg(long, value_name = "MESH")]
    mesh: Option<PathBuf>,
    /// Cells along each side of the sheet [default: 36, or 16 with --quick]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=500))]
    cells: Option<u16>,
    /// How far the sheet leans from upright as it is let go, in radians
    #[arg(long, value_name = "ANGLE", default_value_t = 0.15, value_parser = up_to::<2>)]
    lean: f64,
    /// The speed of the gusts, in m/s
    #[arg(long, value_name = "SPEED", default_value_t = 2.0, value_parser = up_to::<20>)]
    wind: f64,
    /// Show or picture this frame alone
    #[arg(long, value_name = "N")]
    show_frame: Option<usize>,
    #[command(flatten)]
    common: CommonArgs,
}

fn up_to<const MOST: u8>(text: &str) -> std::result::Result<f64, String> {
    let number = text.parse().ok().filter(|number| (0.0..=f64::from(MOST)).contains(number));
    number.ok_or_else(|| format!("expected a number from 0 to {MOST}"))
}

#[derive(Serialize)]
struct Row {
    contacts: &'static str,
    frame: usize,
    seconds: f64,
    pairs: usize,
    body_pairs: usize,
    vertices_inside: usize,
    mean_speed: f64,
    /// Pairs of the cloth's own features that are kept apart as the frame ends.
    self_contacts: usize,
    /// How often a vertex moved with an impact zone for a step, since the frame before.
    held: usize,
    milliseconds: f64,
    mesh: String,
}

/// The mesh, 0.8 m across and just above the floor.
fn as_body(mesh: Mesh) -> Result<Mesh> {
    let bounds = mesh.bounds();
    let foot = Point::new(bounds.center().x, bounds.min.y, bounds.center().z);
    let scale = 0.8 / bounds.extents().max().max(f64::MIN_POSITIVE);
    Ok(mesh.with_vertices(
        mesh.vertices().iter().map(|p| Point::new(0.0, 0.05, 0.0) + (p - foot) * scale).collect(),
    )?)
}

/// A rippled sheet 2 m across, which hangs above the body.
fn sheet(cells: usize, lean: f64, run: &Run) -> Result<Mesh> {
    let (flat, phase) = (shapes::sheet(2.0, 2.0, cells, cells)?, run.generator().random_range(0.0..6.0));
    let (sine, cosine) = lean.sin_cos();
    let hang = |p: &Point| {
        let ripple = 0.05 * (8.0 * p.x + 2.0 * p.z + phase).sin();
        Point::new(sine * p.x + cosine * ripple, 1.0 + cosine.abs() + cosine * p.x - sine * ripple, p.z)
    };
    Ok(flat.with_vertices(flat.vertices().iter().map(hang).collect())?)
}

fn frame_count(run: &Run) -> usize {
    run.effort(90, 45)
}

fn simulate(
    run: &Run,
    sheet: &Mesh,
    Named { name, mesh: body }: &Named,
    contacts: &'static str,
    gusts: f64,
    rows: &mut Vec<Row>,
) -> Result<Vec<Mesh>> {
    let mut solver = Solver::new(sheet, sheet.vertices().len().isqrt(), body, contacts == "on")?;
    let (mut judge, mut frames) = (Cloth::new(sheet, std::slice::from_ref(body))?, Vec::new());
    for frame in 0..frame_count(run) {
        let (started, seconds) = (Instant::now(), (frame * STEPS_IN_FRAME) as f64 * STEP);
        let wind = Vector::new((4.0 * seconds).sin(), 0.0, 0.6 * (1.7 * seconds).sin()) * gusts;
        (0..STEPS_IN_FRAME * frame.min(1)).try_for_each(|_| solver.step(wind))?;
        let milliseconds = 1e3 * started.elapsed().as_secs_f64();
        let found = judge.check(solver.vertices(), &CheckOptions { curves: false, ..Default::default() })?;
        rows.push(Row {
            contacts,
            frame,
            seconds,
            pairs: found.pairs.len(),
            body_pairs: found.obstacles[0].pairs.len(),
            vertices_inside: found.obstacles[0].vertices_inside,
            mean_speed: solver.mean_speed(),
            self_contacts: solver.self_contacts()?,
            held: std::mem::take(&mut solver.held),
            milliseconds,
            mesh: name.clone(),
        });
        frames.push(sheet.with_vertices(solver.vertices().to_vec())?);
    }
    Ok(frames)
}

/// Frames that a longer run left in `folder` go, since they would be read as part of this one.
fn export(folder: &Path, frames: &[Mesh]) -> Result {
    std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let path = |frame: usize| folder.join(format!("frame-{frame:03}.ply"));
    frames.iter().enumerate().try_for_each(|(frame, mesh)| write_mesh(path(frame), mesh))?;
    (frames.len()..).map(path).take_while(|path| path.is_file()).try_for_each(std::fs::remove_file)?;
    say(format_args!("Wrote {} frames to {}", frames.len(), folder.display()));
    Ok(())
}

/// Runs with contacts on and off, writes the frames to `folder`, and gives the rows and both runs' frames.
fn drape(
    run: &Run,
    args: &Args,
    sheet: &Mesh,
    body: &Named,
    folder: &Path,
) -> Result<(Vec<Row>, Vec<Vec<Mesh>>)> {
    let (mut rows, mut runs) = (Vec::new(), Vec::new());
    for contacts in ["on", "off"] {
        let first = rows.len();
        runs.push(simulate(run, sheet, body, contacts, args.wind, &mut rows)?);
        export(&folder.join(contacts), &runs[runs.len() - 1])?;
        summarise(&rows[first..]);
    }
    write_mesh(folder.join("body.ply"), &body.mesh)?;
    Ok((rows, runs))
}

fn summarise(rows: &[Row]) {
    let most = |count: fn(&Row) -> usize| rows.iter().map(count).max().unwrap_or(0);
    say(format_args!(
        "Contacts {}: {} of {} frames have pairs, at most {} within the cloth and {} with the body. \
         The mean speed never falls below {:.3} m/s. A frame takes {:.1} ms.",
        rows[0].contacts,
        rows.iter().filter(|row| row.pairs + row.body_pairs > 0).count(),
        rows.len(),
        most(|row| row.pairs),
        most(|row| row.body_pairs),
        rows[1..].iter().map(|row| row.mean_speed).fold(f64::INFINITY, f64::min),
        mean(rows.iter().map(|row| row.milliseconds)),
    ));
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(mut args: Args) -> Result {
    let run = Run::start("cloth-drape", &args.common)?;
    if let Some(frame) = args.show_frame.filter(|&frame| frame >= frame_count(&run)) {
        return Err(format!("there is no frame {frame} among {}, counted from 0", frame_count(&run)).into());
    }
    args.meshes.sources.extend(args.mesh.take());
    let (mut bodies, mut unfit) = args.meshes.read(&[], as_body)?;
    if !args.meshes.are_given() {
        bodies.push(Named { name: "ball".into(), mesh: as_body(shapes::sphere(1.0, 2)?)? });
    }
    let sheet = sheet(args.cells.unwrap_or(run.effort(36, 16)).into(), args.lean, &run)?;
    let (mut rows, mut first) = (Vec::new(), None);
    for (index, body) in bodies.iter().enumerate() {
        let folder =
            if index == 0 { run.folder().into() } else { run.folder().join(format!("mesh-{index}")) };
        ensure_not_input(folder.join("body.ply"), &args.meshes.sources)?;
        if let Some((own, runs)) = unfit.catch(&body.name, drape(&run, &args, &sheet, body, &folder)) {
            rows.extend(own);
            first.get_or_insert((runs, &body.mesh));
        }
    }
    run.write_results(&rows, "mesh", &unfit)?;
    let by_run = || rows.chunks(frame_count(&run)).take(2);
    let plot = |name, y, value: fn(&Row) -> f64| {
        let curve = |rows: &[Row]| {
            Curve::new(
                format!("contacts {}", rows[0].contacts),
                rows.iter().map(|row| [row.seconds, value(row)]),
            )
        };
        run.plot(
            name,
            &Plot { x: Axis::linear("time (s)"), y: Axis::linear(y), curves: by_run().map(curve).collect() },
        )
    };
    plot("plot.svg", "pairs of faces that meet", |row| (row.pairs + row.body_pairs) as f64)?;
    plot("speed.svg", "mean speed of the cloth (m/s)", |row| row.mean_speed)?;
    #[cfg(feature = "viewer")]
    run.show(|| {
        let (runs, body) = first.as_ref().ok_or("there is no run to show")?;
        // The frame in which the cloth without contacts crosses both itself and the body much.
        let telling =
            by_run().flatten().max_by_key(|row| (row.pairs + 1) * row.body_pairs).map(|row| row.frame);
        Ok(view(runs, body).only(args.show_frame.or(telling.filter(|_| run.takes_screenshot()))))
    })?;
    Ok(())
}

/// The two runs side by side.
#[cfg(feature = "viewer")]
fn view<'a>(runs: &'a [Vec<Mesh>], body: &'a Mesh) -> osculate_viewer::ClothView<'a> {
    let both = |left: &Mesh, right: &Mesh| {
        let vertices =
            left.vertices().iter().copied().chain(right.vertices().iter().map(|p| p + Vector::x() * 2.5));
        let later = right.faces().iter().map(|face| face.map(|vertex| vertex + left.vertices().len() as u32));
        Mesh::new(vertices.collect(), left.faces().iter().copied().chain(later).collect())
    };
    let read = move |frame: usize| {
        let (name, cloth) = (
            format!("Frame {frame}: contacts on at the left, off at the right"),
            both(&runs[0][frame], &runs[1][frame])?,
        );
        Ok(osculate::cloth::Frame { name, cloth, obstacles: vec![both(body, body)?] })
    };
    osculate_viewer::ClothView::new("Drape".into(), osculate::cloth::Sequence::new(runs[0].len(), read))
        .without_patches()
}
