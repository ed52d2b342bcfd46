//! Contacts beside parry's: `cargo bench --bench contacts -- [MESH...]`.
//! The meshes are scaled to a diagonal of 1.

mod support;

use osculate::contact::{ContactOptions, contacts};
use osculate::{Mesh, Pose};
use parry3d_f64::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d_f64::shape::TriMesh;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use support::contact::{pushed, touch, unit_size};
use support::cpu_seconds;

const TOUCHES: usize = 30;
const WITHIN: f64 = 0.002;

fn peer_mesh(mesh: &Mesh) -> TriMesh {
    let vertices = mesh.vertices().iter().map(|&vertex| vertex.into()).collect();
    TriMesh::new(vertices, mesh.faces().to_vec()).expect("the mesh has faces")
}

/// For poses just short of a touch and just past it: the least time of five runs, and the mean number of points.
fn pair(name: &str, [a, b]: [&Mesh; 2]) {
    let (mut rng, peers) = (Xoshiro256PlusPlus::seed_from_u64(1), [a, b].map(peer_mesh));
    let touches: Vec<_> = std::iter::repeat_with(|| touch(a, b, &mut rng)).flatten().take(TOUCHES).collect();
    for depth in [-0.001, 0.001, 0.01] {
        let poses: Vec<Pose> = touches.iter().map(|touch| pushed(touch, depth)).collect();
        let ours = |pose: &Pose| {
            let options = ContactOptions { within: WITHIN, ..Default::default() };
            contacts(a.at(*pose), b.at(Pose::identity()), &options).expect("the bodies are in range").len()
        };
        let theirs = |pose: &Pose| {
            let (mut manifolds, pose) = (Vec::<ContactManifold<(), ()>>::new(), (*pose.isometry()).into());
            DefaultQueryDispatcher
                .contact_manifolds(&pose, &peers[1], &peers[0], WITHIN, &mut manifolds, &mut None)
                .expect("parry takes two meshes");
            manifolds
                .iter()
                .flat_map(|manifold| &manifold.points)
                .filter(|point| point.dist <= WITHIN)
                .count()
        };
        let [(points, time), (their_points, their_time)] =
            [&ours as &dyn Fn(&Pose) -> usize, &theirs].map(|query| {
                let runs = [(); 5].map(|()| cpu_seconds(|| poses.iter().map(query).sum::<usize>()));
                let least = runs.iter().map(|run| run.1).fold(f64::INFINITY, f64::min);
                (runs[0].0 as f64 / TOUCHES as f64, 1e6 * least / TOUCHES as f64)
            });
        println!(
            "| {name} | {depth} | {points:.1} | {time:.0} | {their_points:.0} | {:.2} |",
            their_time / time
        );
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("a thread can start");
    let mut meshes = support::meshes(&["builtin:figure", "builtin:knot", "builtin:gear", "builtin:torus"]);
    meshes.iter_mut().for_each(|(_, mesh)| *mesh = unit_size(mesh));
    println!("| Meshes | Depth | Points | µs | parry's points | Speed-up |\n|---|---|---|---|---|---|");
    for ((first, a), (second, b)) in meshes.iter().zip(meshes.iter().cycle().skip(1)) {
        pair(&format!("{first}, {second}"), [a, b]);
    }
}
