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

/// Prints a row for each query, and gives their times on one thread.
fn report(name: &str, [start, end]: [&Mesh; 2]) -> Result<[f64; 2]> {
    let new = Cloth::new(start, &[])?;
    let query = |cloth: &mut Cloth, sweeps: bool| -> Result<usize> {
        if !sweeps {
            return Ok(cloth.check(start.vertices(), &CheckOptions::default())?.pairs.len());
        }
        let contacts = cloth.sweep(start.vertices(), end.vertices(), &SweepOptions::default())?;
        Ok(contacts.vertex_face.len() + contacts.edge_edge.len())
    };
    let mut times = [0.0; 2];
    for (sweeps, time) in [false, true].into_iter().zip(&mut times) {
        MEMORY.reset_peak_usage();
        let (before, mut kept) = (MEMORY.current_usage(), new.clone());
        let found = query(&mut kept, sweeps)?;
        let bytes = (MEMORY.peak_usage() - before) / start.faces().len();
        let [one, two] = [1, 2].map(|threads| best_time(threads, 5, || query(&mut new.clone(), sweeps)));
        let [later, later_two] = [1, 2].map(|threads| best_time(threads, 5, || query(&mut kept, sweeps)));
        println!(
            "| {name} | {} | {} | {found} | {:.1} ms | {:.2}x | {:.1} ms | {:.2}x | {bytes} |",
            start.faces().len(),
            if sweeps { "sweep" } else { "check" },
            1e3 * one,
            one / two,
            1e3 * later,
            later / later_two,
        );
        *time = one;
    }
    Ok(times)
}

fn main() -> Result<()> {
    println!(
        "| Cloth | Faces | Query | Found | First | Two threads | Refitted | Two threads | Bytes a face |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for (step, [(_, start), (_, end)]) in meshes(&[]).as_chunks().0.iter().enumerate() {
        report(&format!("Step {step}"), [start, end])?;
    }
    let (small, large) =
        (report("Folds", folded(158)?.each_ref())?, report("Folds", folded(500)?.each_ref())?);
    println!(
        "Ten times the faces cost {:.1}x to check and {:.1}x to sweep.",
        large[0] / small[0],
        large[1] / small[1]
    );
    Ok(())
}
