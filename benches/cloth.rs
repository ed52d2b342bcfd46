//! How cloth queries scale with threads and with size. Pairs of arguments are the frames of more steps.

mod support;

use osculate::cloth::{CheckOptions, Cloth, SweepOptions};
use osculate::{Mesh, Point, Result, Vector, shapes};
use peak_alloc::PeakAlloc;

use crate::support::{best_time, meshes};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// A sheet in folds that cross, and the same a step later. Each vertex moves by about an edge.
fn folded(side: usize) -> Result<[Mesh; 2]> {
    let flat = shapes::sheet(1.0, 1.0, side, side)?;
    let at = |phase: f64| {
        let wave = |p: &Point, x: f64, z: f64| (x * p.x + z * p.z + phase).sin();
        let bend =
            |p: &Point| p + Vector::new(wave(p, 17.0, 3.0), wave(p, 5.0, -9.0), wave(p, -4.0, 15.0)) * 0.1;
        flat.with_vertices(flat.vertices().iter().map(bend).collect())
    };
    Ok([at(0.0)?, at(6.0 / side as f64)?])
}

/// One query on one step, with the least times so far.
struct Case {
    name: String,
    frames: [Mesh; 2],
    sweeps: bool,
    new: Cloth,
    kept: Cloth,
    found: usize,
    bytes: usize,
    /// A first call and a refitted one, each on one thread and on two.
    times: [[f64; 2]; 2],
}

fn query(cloth: &mut Cloth, [start, end]: &[Mesh; 2], sweeps: bool) -> Result<usize> {
    if !sweeps {
        return Ok(cloth.check(start.vertices(), &CheckOptions::default())?.pairs.len());
    }
    let contacts = cloth.sweep(start.vertices(), end.vertices(), &SweepOptions::default())?;
    Ok(contacts.vertex_face.len() + contacts.edge_edge.len())
}

impl Case {
    fn new(name: String, frames: [Mesh; 2], sweeps: bool) -> Result<Self> {
        let new = Cloth::new(&frames[0], &[])?;
        MEMORY.reset_peak_usage();
        let (before, mut kept) = (MEMORY.current_usage(), new.clone());
        let found = query(&mut kept, &frames, sweeps)?;
        let bytes = (MEMORY.peak_usage() - before) / frames[0].faces().len();
        Ok(Self { name, frames, sweeps, new, kept, found, bytes, times: [[f64::INFINITY; 2]; 2] })
    }

    fn time(&mut self) {
        let Self { frames, sweeps, new, kept, times: [first, later], .. } = self;
        for (k, threads) in [1, 2].into_iter().enumerate() {
            first[k] = first[k].min(best_time(threads, 1, || query(&mut new.clone(), frames, *sweeps)));
            later[k] = later[k].min(best_time(threads, 1, || query(kept, frames, *sweeps)));
        }
    }
}

fn main() -> Result<()> {
    let given = meshes(&[]);
    let given = given.as_chunks().0.iter().enumerate();
    let mut steps: Vec<_> =
        given.map(|(k, [a, b])| (format!("Step {k}"), [a.1.clone(), b.1.clone()])).collect();
    steps.extend([("Folds".into(), folded(158)?), ("Folds".into(), folded(500)?)]);
    println!(
        "| Query | Cloth | Faces | Found | First | Two threads | Refitted | Two threads | Bytes a face |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for (sweeps, verb, rounds) in [(false, "check", 21), (true, "sweep", 7)] {
        let cases = steps.iter().map(|(name, frames)| Case::new(name.clone(), frames.clone(), sweeps));
        let mut cases = cases.collect::<Result<Vec<_>>>()?;
        // The cases take turns, so that a busy moment of the machine does not fall on one side of a ratio.
        (0..rounds).for_each(|_| cases.iter_mut().for_each(Case::time));
        for Case { name, frames, found, bytes, times, .. } in &cases {
            let [first, later] = times.map(|[one, two]| format!("{:.1} ms | {:.2}x", 1e3 * one, one / two));
            println!(
                "| {verb} | {name} | {} | {found} | {first} | {later} | {bytes} |",
                frames[0].faces().len()
            );
        }
        if let [.., small, large] = &cases[..] {
            let [first, later] = [0, 1].map(|call| large.times[call][0] / small.times[call][0]);
            println!("| {verb} | Ten times the faces | | | {first:.1}x | | {later:.1}x | | |");
        }
    }
    Ok(())
}
