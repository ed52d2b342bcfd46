//! How many contacts of thin and spinning bodies do fixed time steps miss, and at what cost?

use std::f64::consts::TAU;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::continuous::{Contact, SweepOptions, sweep};
use osculate::motion::{Motion, Screw};
use osculate::nalgebra::Isometry3;
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Vector, shapes};
use osculate_experiments::placing::unit_sized;
use osculate_experiments::{CommonArgs, MeshArgs, Result, Run, pairs, say};
use parry3d_f64::query::{NonlinearRigidMotion, cast_shapes_nonlinear};
use parry3d_f64::shape::TriMesh;
use rand::RngExt;
use serde::Serialize;

const TOLERANCE: f64 = 1e-6;
/// A contact is late if a point has moved this much further by the time that it is reported.
const LATE: f64 = 1e-3;
/// parry's cast tries every pair of faces that come near, and takes minutes on meshes with more pairs than this.
const MOST_PAIRS_FOR_PARRY: usize = 20_000;

/// Moves thin and spinning bodies past a still one, and counts the contacts that fixed time steps,
/// parry's nonlinear cast and a sweep each miss. Each of your meshes is scaled to a diagonal of 1, and is
/// thrown past the next
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
    #[command(flatten)]
    common: CommonArgs,
}

struct Scene {
    name: String,
    moving: Mesh,
    still: Mesh,
    cases: Vec<Case>,
}

struct Case {
    start: Pose,
    screw: Screw,
    top_speed: f64,
    /// The first contact, by plain advancement over the distance query.
    truth: Option<f64>,
}

#[derive(Serialize)]
struct Row {
    scene: String,
    method: &'static str,
    steps: Option<u32>,
    cases: usize,
    contacts: usize,
    missed: usize,
    late: usize,
    false_hits: usize,
    microseconds: f64,
}

impl Scene {
    /// `draw` is given a source of numbers within ±1.
    fn new(
        name: &str,
        [moving, still]: [Mesh; 2],
        run: &Run,
        draw: impl Fn(&mut dyn FnMut() -> f64) -> osculate::Result<(Pose, Screw)>,
    ) -> Result<Self> {
        let (mut scene, mut rng) =
            (Self { name: name.into(), moving, still, cases: Vec::new() }, run.generator());
        while scene.cases.len() < run.effort(100, 20) {
            let (start, screw) = draw(&mut || rng.random_range(-1.0..1.0))?;
            let speeds = scene.moving.vertices().iter().map(|p| screw.velocity_at(&start.place(p)).norm());
            let mut case = Case { start, screw, top_speed: speeds.fold(0.0, f64::max), truth: None };
            case.truth = scene.advance(&case);
            scene.cases.extend((case.truth != Some(0.0)).then_some(case));
        }
        Ok(scene)
    }

    fn advance(&self, case: &Case) -> Option<f64> {
        let (motion, mut time) = (case.motion(), 0.0);
        while time <= 1.0 {
            let gap =
                distance(self.moving.at(motion.pose_at(time)), self.still.at(Pose::identity())).distance;
            if gap < 1e-3 * TOLERANCE {
                return Some(time);
            }
            time += gap / case.top_speed;
        }
        None
    }

    fn stepped(&self, case: &Case, steps: u32) -> Option<f64> {
        let motion = case.motion();
        let mut times = (1..=steps).map(|step| f64::from(step) / f64::from(steps));
        times.find(|&time| collide(self.moving.at(motion.pose_at(time)), self.still.at(Pose::identity())))
    }

    fn swept(&self, case: &Case) -> Result<Option<Contact>> {
        let options = SweepOptions { tolerance: Some(TOLERANCE), ..SweepOptions::default() };
        Ok(sweep(
            self.moving.along(&case.motion()),
            self.still.along(&Motion::still(Pose::identity())),
            &options,
        )?)
    }

    fn row(
        &self,
        method: &'static str,
        steps: Option<u32>,
        test: impl Fn(&Case) -> Result<Option<f64>>,
    ) -> Result<Row> {
        let (mut times, mut spent, mut least) = (Vec::new(), 0.0, f64::INFINITY);
        // Quick methods run again and again, so that one interruption does not count.
        while spent < 0.02 {
            let started = Instant::now();
            times = self.cases.iter().map(&test).collect::<Result<_>>()?;
            let seconds = started.elapsed().as_secs_f64();
            (spent, least) = (spent + seconds, least.min(seconds));
        }
        let microseconds = 1e6 * least / times.len() as f64;
        let count = |holds: fn(&Case, Option<f64>) -> bool| {
            self.cases.iter().zip(&times).filter(|(case, time)| holds(case, **time)).count()
        };
        Ok(Row {
            scene: self.name.clone(),
            method,
            steps,
            cases: times.len(),
            contacts: count(|case, _| case.truth.is_some()),
            missed: count(|case, time| case.truth.is_some() && time.is_none()),
            late: count(|case, time| {
                case.truth.zip(time).is_some_and(|(truth, t)| (t - truth) * case.top_speed > LATE)
            }),
            false_hits: count(|case, time| case.truth.is_none() && time.is_some()),
            microseconds,
        })
    }

    fn rows(&self, step_counts: &[u32]) -> Result<Vec<Row>> {
        let stepped =
            |&steps: &u32| self.row("fixed steps", Some(steps), |case| Ok(self.stepped(case, steps)));
        let mut rows: Vec<Row> = step_counts.iter().map(stepped).collect::<Result<_>>()?;
        if self.moving.faces().len() * self.still.faces().len() <= MOST_PAIRS_FOR_PARRY {
            let (moving, still) = (TriMesh::try_from(&self.moving)?, TriMesh::try_from(&self.still)?);
            rows.push(self.row("parry", None, |case| {
                let (motion, rest) = (case.screw.to_parry(&case.start), NonlinearRigidMotion::identity());
                let hit = cast_shapes_nonlinear(&motion, &moving, &rest, &still, 0.0, 1.0, true);
                Ok(hit.map_err(|_| "parry cannot cast these meshes")?.map(|hit| hit.time_of_impact))
            })?);
        } else {
            say(format_args!(
                "parry is left out for {:?}: over {MOST_PAIRS_FOR_PARRY} pairs of faces.",
                self.name
            ));
        }
        rows.push(self.row("sweep", None, |case| Ok(self.swept(case)?.map(|contact| contact.time)))?);
        Ok(rows)
    }
}

impl Case {
    fn motion(&self) -> Motion {
        Motion::screw(self.start, self.screw)
    }
}

/// The first mesh tumbles past the second on a screw 12 long, in a direct hit, a graze or a miss.
fn thrown(name: &str, meshes: [&Mesh; 2], run: &Run) -> Result<Scene> {
    Scene::new(name, meshes.map(Mesh::clone), run, |random| {
        let hub = Point::new(-6.0 + random(), 0.6 * random(), 0.6 * random());
        let turn = Vector::new(random(), random(), random()) * TAU;
        let start = Pose::try_from(Isometry3::new(hub.coords, turn))?;
        Ok((start, Screw::about(&Vector::x(), &hub, TAU * (3.0 + random()), 12.0)?))
    })
}

fn builtin_scenes(run: &Run) -> Result<Vec<Scene>> {
    let block = |x, y, z| shapes::cuboid(Vector::new(x, y, z));
    let pellet = [shapes::sphere(0.02, 1)?, block(0.004, 1.0, 1.0)?];
    let blade = [block(1.6, 0.02, 0.01)?, block(0.01, 1.0, 0.01)?];
    let propeller = [block(1.2, 0.01, 0.08)?, shapes::torus(0.8, 0.015, 32, 6)?];
    Ok(vec![
        Scene::new("pellet", pellet, run, |random| {
            let start = Pose::new(&[-2.0 + random(), 0.4 * random(), 0.4 * random()])?;
            Ok((start, Screw::between(&start, &Pose::new(&[2.0 + random(), random(), random()])?)))
        })?,
        Scene::new("blade", blade, run, |random| {
            let (hub, axis) =
                (Point::new(0.7 * random(), 0.0, 0.7 * random()), Vector::new(0.0, 1.0, 0.3 * random()));
            let turns = 1.25 + 0.75 * random();
            Ok((Pose::new(hub.coords.as_slice())?, Screw::about(&axis, &hub, TAU * turns, 0.0)?))
        })?,
        Scene::new("propeller", propeller, run, |random| {
            let hub = Point::new(0.7 * random(), 1.0, 0.7 * random());
            let (axis, turns) = (Vector::new(0.2 * random(), -1.0, 0.2 * random()), 3.0 + random());
            Ok((Pose::new(hub.coords.as_slice())?, Screw::about(&axis, &hub, TAU * turns, 2.0)?))
        })?,
    ])
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("tunnelling", &args.common)?;
    let step_counts: Vec<u32> = (1..=11).map(|power| 1 << power).collect();
    let (meshes, mut unfit) = args.meshes.read(&[], unit_sized)?;
    let mut scenes = if args.meshes.are_given() { Vec::new() } else { builtin_scenes(&run)? };
    scenes.extend(pairs(&meshes).filter_map(|(name, pair)| unfit.catch(&name, thrown(&name, pair, &run))));
    let rows = Vec::from_iter(
        scenes.iter().filter_map(|scene| unfit.catch(&scene.name, scene.rows(&step_counts))).flatten(),
    );
    run.results(&rows, "scene", &unfit)?;
    say(format_args!(
        "A contact is late if a point has moved {LATE} further by the time that it is reported."
    ));
    plot(&rows, &step_counts, &run)?;
    #[cfg(feature = "viewer")]
    run.show(|| view(&scenes[if args.meshes.are_given() { 0 } else { 2 }]))?;
    Ok(())
}

/// Each method over all scenes together.
fn plot(rows: &[Row], step_counts: &[u32], run: &Run) -> Result {
    let pooled = |method: &str, steps: u32| {
        let own = rows.iter().filter(|row| row.method == method && row.steps.is_none_or(|own| own == steps));
        let sum = |of: fn(&Row) -> f64| own.clone().map(of).sum::<f64>();
        let of_contacts = |of| 100.0 * sum(of) / sum(|row| row.contacts as f64);
        let missed = of_contacts(|row| row.missed as f64);
        [
            steps.into(),
            sum(|row| row.microseconds) / sum(|_| 1.0),
            missed,
            missed + of_contacts(|row| row.late as f64),
        ]
    };
    let methods = ["fixed steps", "parry", "sweep"].into_iter().enumerate();
    let plot = |name, (x, along): (&str, usize), (y, up): (&str, usize)| {
        // Against the steps, a method that takes none is a level line.
        let curve = |(color, method): (usize, &str)| {
            let mut points = Vec::from_iter(
                step_counts.iter().map(|&n| pooled(method, n)).map(|own| [own[along], own[up]]),
            );
            points.dedup();
            Curve { color: Some(color), ..Curve::new(method, points) }
        };
        let curves =
            methods.clone().filter(|(_, method)| rows.iter().any(|row| row.method == *method)).map(curve);
        run.plot(name, &Plot { x: Axis::log(x), y: Axis::linear(y), curves: curves.collect() })
    };
    let (time, missed) = (("time for a motion (µs)", 1), ("contacts missed (%)", 2));
    plot("plot.svg", ("steps", 0), missed)?;
    plot("cost.svg", time, missed)?;
    plot("late.svg", time, ("contacts missed or late (%)", 3))
}

/// A contact that falls between fixed steps, if there is one.
#[cfg(feature = "viewer")]
fn view(scene: &Scene) -> Result<osculate_viewer::SweepView> {
    const STEPS: u32 = 16;
    let tunnels = |case: &&Case| case.truth.is_some() && scene.stepped(case, STEPS).is_none();
    let case = scene.cases.iter().find(tunnels).unwrap_or(&scene.cases[0]);
    let (motion, rest) = (case.motion(), Motion::still(Pose::identity()));
    let bodies = [scene.moving.along(&motion), scene.still.along(&rest)];
    let found = scene.stepped(case, STEPS).map_or("no contact".into(), |time| format!("a contact at {time}"));
    Ok(osculate_viewer::SweepView::new("Tunnelling".into(), bodies, scene.swept(case)?).with_samples(
        (1..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)).collect(),
        vec![format!("The faintest copies are {STEPS} fixed steps, which find {found}.")],
    ))
}
