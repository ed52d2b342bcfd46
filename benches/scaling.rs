//! Load, pack and measure at 200,000 and 2 million triangles: `cargo bench --bench scaling`.

mod support;

use osculate::formats::{read_mesh, write_mesh};
use osculate::measure::{MeasureOptions, measure};
use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::{Result, shapes};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() -> Result<()> {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let mut files = Vec::new();
    for (around, across) in [(500, 200), (1600, 625)] {
        let path = folder.path().join(format!("{around}.obj"));
        write_mesh(&path, &shapes::torus(1.0, 0.4, around, across)?)?;
        files.push((path, 2.0 * around as f64 * across as f64));
    }
    println!(
        "| Budget | 200,000 triangles | 2 million | Ratio | Peak heap for each triangle |\n|---|---|---|---|---|"
    );
    for budget in [Budget::Tree { branch: 8, depth: 3 }, Budget::FullTree { branch: 8 }] {
        let options = PackOptions { method: Method::Cluster, budget, ..PackOptions::default() };
        let [(small, small_bytes), (large, large_bytes)] = [0, 1].map(|size| {
            let (path, triangles) = &files[size];
            HEAP.reset_peak_usage();
            let seconds = support::best_time(1, 2, || {
                let mesh = read_mesh(path).expect("the mesh reads back");
                let tree = pack(&mesh, &options).expect("the mesh packs");
                measure(&mesh, &tree, &MeasureOptions::default()).expect("the tree is measured")
            });
            (seconds, HEAP.peak_usage() as f64 / triangles)
        });
        println!(
            "| {budget:?} | {small:.2} s | {large:.2} s | {:.1}x | {small_bytes:.0} and {large_bytes:.0} bytes |",
            large / small
        );
    }
    Ok(())
}
