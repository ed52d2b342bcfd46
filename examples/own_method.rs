//! Adds a packing method from outside the crate, and has it measured and compared like the built-in ones.
//!
//!     cargo run --release --example own_method [FOLDER]

use osculate::compare::{CompareOptions, Comparison, CoverGoal, Entry, JobOptions, Pictures};
use osculate::pack::{Budget, Method, PackOptions, Packer};
use osculate::{Error, Mesh, Point, Result, Sphere, SphereTree};

/// Lloyd's k-means on the vertices, and the smallest sphere around each cluster.
struct KMeans {
    rounds: usize,
}

impl Packer for KMeans {
    fn label(&self) -> String {
        format!("k-means, {} rounds", self.rounds)
    }

    fn pack(&self, mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
        let Budget::Spheres(count) = options.budget else {
            return Err(Error::Invalid("k-means needs a number of spheres".into()));
        };
        let points = mesh.vertices();
        let first = options.seed as usize % points.len();
        let mut centers: Vec<Point> =
            (0..count).map(|k| points[(first + k * points.len() / count) % points.len()]).collect();
        for round in 0..self.rounds {
            options.progress.report("k-means", round, self.rounds)?;
            centers = clusters(points, &centers).map(|cluster| mean(&cluster)).collect();
        }
        SphereTree::flat(
            clusters(points, &centers).filter_map(|cluster| Sphere::enclosing(&cluster)).collect(),
        )
    }
}

/// The points nearest to each centre that has any.
fn clusters(points: &[Point], centers: &[Point]) -> impl Iterator<Item = Vec<Point>> + use<> {
    let mut clusters = vec![Vec::new(); centers.len()];
    for point in points {
        let distance = |&k: &usize| (centers[k] - point).norm_squared();
        let nearest = (0..centers.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        clusters[nearest.unwrap_or(0)].push(*point);
    }
    clusters.into_iter().filter(|cluster| !cluster.is_empty())
}

fn mean(points: &[Point]) -> Point {
    points.iter().fold(Point::origin(), |sum, point| sum + point.coords) / points.len() as f64
}

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).unwrap_or_else(|| "results/own-method".into());
    let options = CompareOptions {
        entries: vec![
            Entry::Method(Method::Tight),
            Entry::Method(Method::Medial),
            Entry::packer(KMeans { rounds: 20 }),
        ],
        spheres: vec![8, 64],
        seeds: 2,
        // Spheres around the vertices leave gaps between them. They are not meant to fill the inside.
        job: JobOptions { grow: true, cover: CoverGoal::Surface, ..JobOptions::default() },
        ..CompareOptions::default()
    };
    let comparison =
        Comparison::open(&["builtin:figure", "builtin:knot", "builtin:torus"], &folder, &options)?;
    comparison.run()?;
    let report = comparison.report();
    println!("{report}");
    report.write(&folder, &Pictures::default())?;
    println!("The tables and plots are in {}.", folder.display());
    Ok(())
}
