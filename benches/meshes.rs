//! Inside tests and full cluster trees, beside parry: `cargo bench --bench meshes -- [MESH...]`.

mod support;

use osculate::pack::{Budget, Method, PackOptions, pack};
use osculate::{Point, Vector};
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::{TriMesh, TriMeshFlags};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use support::best_time;

const POINTS: usize = 2_000_000;
const PEER_POINTS: usize = 50_000;

fn main() {
    println!(
        "| Mesh | Triangles | Inside test | parry's | Speed-up | Two threads | Full tree | `TriMesh::new` | Ratio |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for (name, mesh) in support::meshes(&["builtin:figure", "builtin:gear"]) {
        let (bounds, mut rng) = (mesh.bounds(), Xoshiro256PlusPlus::seed_from_u64(1));
        let point = |_| bounds.min + Vector::from(rng.random::<[f64; 3]>()).component_mul(&bounds.extents());
        let points: Vec<Point> = (0..POINTS).map(point).collect();
        let mut peer = TriMesh::try_from(&mesh).expect("parry takes the mesh");
        peer.set_flags(TriMeshFlags::ORIENTED).expect("orientation needs no topology");
        let inside =
            || points[..PEER_POINTS].iter().filter(|&&point| peer.contains_local_point(point.into())).count();
        let theirs = best_time(1, 3, inside) / PEER_POINTS as f64;
        // Our time includes building the voxel grid.
        let [one, two] =
            [1, 2].map(|threads| best_time(threads, 7, || mesh.contains_each(&points)) / POINTS as f64);

        let options = PackOptions {
            method: Method::Cluster,
            budget: Budget::FullTree { branch: 8 },
            ..PackOptions::default()
        };
        let tree = best_time(1, 7, || pack(&support::fresh(&mesh), &options));
        let peer_tree = best_time(1, 7, || TriMesh::try_from(&mesh));
        println!(
            "| {name} | {} | {:.0} ns | {:.0} ns | {:.0}x | {:.2}x | {:.1} ms | {:.1} ms | {:.1}x |",
            mesh.faces().len(),
            one * 1e9,
            theirs * 1e9,
            theirs / one,
            one / two,
            tree * 1e3,
            peer_tree * 1e3,
            tree / peer_tree
        );
    }
}
