//! How fast does the Monte Carlo volume ratio converge, and does its interval hold the truth?

use std::process::ExitCode;

use clap::Parser;
use osculate::measure::{MeasureOptions, Sampling, volume_ratio};
use osculate::presentation::plot::{Axis, Curve, Plot};
use osculate::{Estimate, Mesh, Sphere};
use osculate_experiments::{CommonArgs, MeshArgs, Named, Result, Run, mean, say};
use rayon::prelude::*;
use serde::Serialize;

const SHAPES: [&str; 4] = ["box", "sphere", "torus", "rod"];
const SAMPLINGS: [(Sampling, &str); 2] =
    [(Sampling::Plain, "plain"), (Sampling::QuasiRandom, "quasi-random")];

/// Samples the volume ratio of a bounding sphere around your meshes or four shapes, whose volumes are known, many times over, with
/// plain and with quasi-random points
#[derive(Parser)]
#[command(version)]
struct Args {
    #[command(flatten)]
    meshes: MeshArgs,
    #[command(flatten)]
    common: CommonArgs,
}

/// A shape in its smallest sphere. Both volumes are known exactly.
struct Scene {
    name: String,
    mesh: Mesh,
    sphere: Sphere,
    truth: f64,
}

#[derive(Serialize)]
struct Row {
    shape: String,
    sampling: Sampling,
    samples: u64,
    trials: u64,
    true_ratio: f64,
    /// This and the next are shares of the true ratio.
    rms_error: f64,
    mean_half_width: f64,
    /// The fraction of trials whose 95% interval held the truth.
    held_truth: f64,
}

impl Scene {
    fn new(Named { name, mesh }: Named) -> Result<Self> {
        let corners =
            Vec::from_iter(mesh.faces().iter().flatten().map(|&vertex| mesh.vertices()[vertex as usize]));
        let sphere = Sphere::enclosing(&corners).ok_or("the shape has no vertices")?;
        match mesh.volume().ok_or("a sheet has no volume")? {
            volume if volume.half_width() > 0.0 => {
                Err("it crosses itself or is a soup, so its true volume is not known exactly".into())
            }
            volume => Ok(Self { name, mesh, sphere, truth: sphere.volume() / volume.value }),
        }
    }

    fn row(&self, sampling: Sampling, samples: u64, trials: u64, seed: u64) -> Result<Row> {
        let estimate = |trial: u64| -> Result<Estimate> {
            let seed = seed.wrapping_mul(trials).wrapping_add(trial);
            let options = MeasureOptions { samples: Some(samples), sampling, seed, ..Default::default() };
            Ok(volume_ratio(&self.mesh, &[self.sphere], &options)?.ok_or("the shape has no volume")?)
        };
        let estimates: Vec<Estimate> = (0..trials).into_par_iter().map(estimate).collect::<Result<_>>()?;
        let mean = |of: &dyn Fn(&Estimate) -> f64| mean(estimates.iter().map(of));
        Ok(Row {
            shape: self.name.clone(),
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
    let (meshes, mut unfit) = args.meshes.read(&SHAPES, Ok)?;
    let scenes =
        Vec::from_iter(meshes.into_iter().filter_map(|own| unfit.catch(&own.name.clone(), Scene::new(own))));
    let counts = Vec::from_iter((0..steps).map(|step| 1024 << (2 * step)));
    let mut rows = Vec::new();
    for (sampling, _) in SAMPLINGS {
        for scene in &scenes {
            let own = counts.iter().map(|&samples| scene.row(sampling, samples, trials, run.seed()));
            rows.extend(unfit.catch(&scene.name, own.collect::<Result<Vec<_>>>()).into_iter().flatten());
        }
    }
    run.results(&rows, "shape", &unfit)?;
    let mut curves = Vec::new();
    for (sampling, label) in SAMPLINGS {
        let own = || rows.iter().filter(move |row| row.sampling == sampling);
        let held = 100.0 * mean(own().map(|row| row.held_truth));
        say(format_args!("With {label} points, {held:.1}% of the intervals held the truth."));
        let point = |&samples: &u64| {
            let errors = own().filter(|row| row.samples == samples).map(|row| (100.0 * row.rms_error).ln());
            [samples as f64, mean(errors).exp()]
        };
        curves.push(Curve::new(label, counts.iter().map(point)));
    }
    let (x, y) = (Axis::log("samples"), Axis::log("RMS error of the volume ratio (%)"));
    run.plot("plot.svg", &Plot { x, y, curves })?;
    #[cfg(feature = "viewer")]
    run.show(|| view(scenes.iter().find(|scene| scene.name == "torus").unwrap_or(&scenes[0]), &run))?;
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
        title: format!("Samples of {}", scene.name),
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
