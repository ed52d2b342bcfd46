//! How many contacts of thin and spinning bodies do fixed time steps miss, and at what cost?

use std::f64::consts::TAU;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use osculate::compare::plot::{Axis, Plot};
use osculate::continuous::{Contact, SweepOptions, sweep};
use osculate::motion::{Motion, Screw};
use osculate::proximity::{collide, distance};
use osculate::{Mesh, Point, Pose, Vector, shapes};
use osculate_experiments::{CommonArgs, Result, Run, say};
use parry3d_f64::query::{NonlinearRigidMotion, cast_shapes_nonlinear};
use parry3d_f64::shape::TriMesh;
use rand::RngExt;
use serde::Serialize;

const TOLERANCE: f64 = 1e-6;
/// A contact is late if a point has moved this much further by the time that it is reported.
const LATE: f64 = 1e-3;

/// Moves thin and spinning bodies past a still one, and counts the contacts that fixed time steps,
/// parry's nonlinear cast and a sweep each miss
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    common: CommonArgs,
}

struct Scene {
    name: &'static str,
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
    scene: &'static str,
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
        name: &'static str,
        [moving, still]: [Mesh; 2],
        run: &Run,
        draw: impl Fn(&mut dyn FnMut() -> f64) -> osculate::Result<(Pose, Screw)>,
    ) -> Result<Self> {
        let (mut scene, mut rng) = (Self { name, moving, still, cases: Vec::new() }, run.generator());
        while scene.cases.len() < run.effort(100, 6) {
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
            scene: self.name,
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
        let (moving, still) = (TriMesh::try_from(&self.moving)?, TriMesh::try_from(&self.still)?);
        rows.push(self.row("parry", None, |case| {
            let (motion, rest) = (case.screw.to_parry(&case.start), NonlinearRigidMotion::identity());
            let hit = cast_shapes_nonlinear(&motion, &moving, &rest, &still, 0.0, 1.0, true);
            Ok(hit.map_err(|_| "parry cannot cast these meshes")?.map(|hit| hit.time_of_impact))
        })?);
        rows.push(self.row("sweep", None, |case| Ok(self.swept(case)?.map(|contact| contact.time)))?);
        Ok(rows)
    }
}

impl Case {
    fn motion(&self) -> Motion {
        Motion::screw(self.start, self.screw)
    }
}

fn scenes(run: &Run) -> Result<[Scene; 3]> {
    let block = |x, y, z| shapes::cuboid(Vector::new(x, y, z));
    let pellet = [shapes::sphere(0.02, 1)?, block(0.004, 1.0, 1.0)?];
    let blade = [block(1.6, 0.02, 0.01)?, block(0.01, 1.0, 0.01)?];
    let propeller = [block(1.2, 0.01, 0.08)?, shapes::torus(0.8, 0.015, 32, 6)?];
    Ok([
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
    let step_counts: Vec<u32> = (1..=run.effort(11, 8)).map(|power| 1 << power).collect();
    let scenes = scenes(&run)?;
    let rows: Vec<Vec<Row>> = scenes.iter().map(|scene| scene.rows(&step_counts)).collect::<Result<_>>()?;
    let rows: Vec<Row> = rows.into_iter().flatten().collect();
    run.table("results.csv", &rows)?;
    say(format_args!(
        "A contact is late if a point has moved {LATE} further by the time that it is reported."
    ));

    let missed = |row: &Row| 100.0 * row.missed as f64 / row.contacts.max(1) as f64;
    let plot = |x, along: &dyn Fn(&Row) -> Vec<f64>| {
        let curves = rows.chunk_by(|a, b| (a.scene, a.method) == (b.scene, b.method)).map(|rows| {
            let points = rows.iter().flat_map(|row| along(row).into_iter().map(|x| [x, missed(row)]));
            (format!("{}, {}", rows[0].scene, rows[0].method), points.collect())
        });
        Plot {
            title: "Contacts missed".into(),
            x,
            y: Axis::linear("% of contacts"),
            curves: curves.collect(),
        }
    };
    // A method with no steps is a level line.
    let counts = |row: &Row| row.steps.map_or(step_counts.clone(), |steps| vec![steps]);
    run.plot("plot.svg", &plot(Axis::log("steps"), &|row| counts(row).into_iter().map(f64::from).collect()))?;
    run.plot("cost.svg", &plot(Axis::log("microseconds for each motion"), &|row| vec![row.microseconds]))?;
    #[cfg(feature = "viewer")]
    run.show(|| view(&scenes[2]))?;
    Ok(())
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
