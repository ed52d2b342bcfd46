//! How fast does the Monte Carlo volume ratio converge, and does its interval hold the truth?

use std::process::ExitCode;

use clap::Parser;
use osculate::compare::plot::{Axis, Plot};
use osculate::measure::{MeasureOptions, Sampling, volume_ratio};
use osculate::{Estimate, Mesh, Sphere, shapes};
use osculate_experiments::{CommonArgs, Result, Run, say};
use rayon::prelude::*;
use serde::Serialize;

const SHAPES: [&str; 4] = ["box", "sphere", "torus", "rod"];

/// Samples the volume ratio of a bounding sphere around shapes of known volume, many times over, with
/// plain and with quasi-random points
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    common: CommonArgs,
}

/// A shape in its smallest sphere. Both volumes are known exactly.
struct Scene {
    name: &'static str,
    mesh: Mesh,
    sphere: Sphere,
    truth: f64,
}

#[derive(Serialize)]
struct Row {
    shape: &'static str,
    sampling: Sampling,
    samples: u64,
    trials: u64,
    true_ratio: f64,
    /// This and the next are shares of the true ratio.
    rms_error: f64,
    mean_half_width: f64,
    /// The share of trials whose 95% interval held the truth.
    held_truth: f64,
}

impl Scene {
    fn new(name: &'static str) -> Result<Self> {
        let mesh = shapes::builtin(name)?;
        let sphere = Sphere::enclosing(mesh.vertices()).ok_or("the shape has no vertices")?;
        let truth = sphere.volume() / mesh.volume().ok_or("the shape has no volume")?.value;
        Ok(Self { name, mesh, sphere, truth })
    }

    fn row(&self, sampling: Sampling, samples: u64, trials: u64, seed: u64) -> Result<Row> {
        let estimate = |trial: u64| -> Result<Estimate> {
            let seed = seed.wrapping_mul(trials).wrapping_add(trial);
            let options = MeasureOptions { samples: Some(samples), sampling, seed, ..Default::default() };
            Ok(volume_ratio(&self.mesh, &[self.sphere], &options)?.ok_or("the shape has no volume")?)
        };
        let estimates: Vec<Estimate> = (0..trials).into_par_iter().map(estimate).collect::<Result<_>>()?;
        let mean = |of: &dyn Fn(&Estimate) -> f64| estimates.iter().map(of).sum::<f64>() / trials as f64;
        Ok(Row {
            shape: self.name,
            sampling,
            samples,
            trials,
            true_ratio: self.truth,
            rms_error: mean(&|estimate| (estimate.value - self.truth).powi(2)).sqrt() / self.truth,
            mean_half_width: mean(&Estimate::half_width) / self.truth,
            held_truth: mean(&|estimate| f64::from((estimate.low..=estimate.high).contains(&self.truth))),
        })
    }
}

fn main() -> ExitCode {
    osculate_experiments::main(experiment)
}

fn experiment(args: Args) -> Result {
    let run = Run::start("monte-carlo", &args.common)?;
    let (steps, trials) = run.effort((5, 200), (3, 40));
    let scenes: Vec<Scene> = SHAPES.into_iter().map(Scene::new).collect::<Result<_>>()?;
    let (mut rows, mut curves) = (Vec::new(), Vec::new());
    for (sampling, label) in [(Sampling::Plain, "plain"), (Sampling::QuasiRandom, "quasi-random")] {
        let first = rows.len();
        for scene in &scenes {
            let counts = (0..steps).map(|step| 1024 << (2 * step));
            let curve: Vec<Row> = counts
                .map(|samples| scene.row(sampling, samples, trials, run.seed()))
                .collect::<Result<_>>()?;
            let points = curve.iter().map(|row| [row.samples as f64, row.rms_error]).collect();
            curves.push((format!("{}, {label}", scene.name), points));
            rows.extend(curve);
        }
        let held = rows[first..].iter().map(|row| row.held_truth).sum::<f64>() / (rows.len() - first) as f64;
        say(format_args!("With {label} points, {:.1}% of the intervals held the truth.", 100.0 * held));
    }
    run.table("results.csv", &rows)?;
    let (x, y) = (Axis::log("samples"), Axis::log("root mean square error / true ratio"));
    run.plot("plot.svg", &Plot { title: "Error of the volume ratio".into(), x, y, curves })?;
    #[cfg(feature = "viewer")]
    run.show(|| view(&scenes[2], &run))?;
    Ok(())
}

/// Plain samples of one scene, coloured by where they fall.
#[cfg(feature = "viewer")]
fn view(scene: &Scene, run: &Run) -> Result<impl osculate_viewer::View + use<>> {
    use osculate::Vector;
    use osculate_viewer::{Color, Item, Shape, Still};
    use rand::RngExt;

    let (bounds, mut rng) = (scene.sphere.bounds(), run.generator());
    let points = (0..6000)
        .map(|_| bounds.min + Vector::from(rng.random::<[f64; 3]>()).component_mul(&bounds.extents()))
        .filter(|point| scene.sphere.contains(point));
    let color = |point| if scene.mesh.contains(&point) { Color::ORANGE } else { Color::BLUE };
    let dots: Vec<_> = points.map(|point| (point, color(point))).collect();
    let inside = dots.iter().filter(|dot| dot.1 == Color::ORANGE).count();
    Ok(Still {
        title: format!("Samples of the {}", scene.name),
        notes: vec![
            format!("{} points in the sphere, {inside} of them in the solid (orange)", dots.len()),
            format!(
                "Their ratio is {:.3}; the truth is {:.3}",
                dots.len() as f64 / inside as f64,
                scene.truth
            ),
        ],
        scene: vec![
            Item { stroke: 4.0, ..Item::new(&Shape::points(&dots)) },
            Item { opacity: 0.45, ..Item::new(&Shape::mesh(&scene.mesh, Color::CLAY)) },
            Item { opacity: 0.08, ..Item::new(&Shape::spheres(&[(scene.sphere, Color::BLUE)])) },
        ],
    })
}
