//! Cut and garbled files get an answer or a one-line error, and never a panic.

use osculate::Result;
use osculate::formats::{is_mesh_file, read_mesh, read_spheres};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::{centered, with_lone_file};
use crate::{collada, csv, gltf, obj, off, ply, spheres, stl};

const MUTATIONS: usize = 1500;
const PIECES: [&str; 16] = [
    "",
    "0",
    "1",
    "7",
    "-1",
    "-",
    "nan",
    "1e308",
    "4294967295",
    "18446744073709551615",
    "\n",
    " ",
    "\"",
    "#",
    ",",
    "é",
];

/// Each with whether its format lets a reader notice that the end is missing.
fn samples() -> Vec<(&'static str, Vec<u8>, bool)> {
    let nodes =
        json!({"nodes": [{"children": [1], "scale": [1, 2, 3]}, {"mesh": 0, "rotation": [0, 0, 1, 1]}]});
    let rig = json!([{"children": [1, 2]}, {"mesh": 0, "skin": 0, "weights": [1]}, {"children": [3]}, {}]);
    vec![
        ("a.obj", obj::SQUARE.into(), false),
        ("a.off", off::SQUARE.into(), true),
        ("a.stl", stl::text().into(), false),
        ("a.stl", stl::binary(b"solid", 2), true),
        ("a.ply", ply::text().into(), true),
        ("a.ply", ply::binary(true), true),
        ("a.gltf", gltf::document(nodes).to_string().into(), true),
        ("a.gltf", gltf::rigged(rig).to_string().into(), true),
        ("a.glb", gltf::glb(), true),
        ("a.dae", collada::sample().into(), true),
        ("a.csv", csv::CLEAN.into(), false),
        ("a.sph", spheres::SPH.into(), false),
        ("a.json", json!({"version": 1, "levels": spheres::tree()}).to_string().into(), true),
    ]
}

fn read(name: &str, bytes: &[u8]) -> Result<()> {
    let result = with_lone_file(name, bytes, |path| match is_mesh_file(path) {
        true => read_mesh(path).map(drop),
        false => read_spheres(path, &centered([1.0; 3])).map(drop),
    });
    result.inspect_err(|error| {
        let message = error.to_string();
        assert!(message.contains(name) && !message.contains(char::is_control), "{message:?}");
    })
}

#[test]
fn every_cut_is_survived_and_noticed_where_it_can_be() {
    for (name, bytes, is_noticed) in samples() {
        read(name, &bytes).unwrap();
        for length in 0..bytes.len() - 1 {
            assert!(read(name, &bytes[..length]).is_err() || !is_noticed, "{name} cut to {length} bytes");
        }
    }
}

#[test]
fn garbled_files_are_survived() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for (name, sample, _) in samples() {
        let mut refused = 0;
        for _ in 0..MUTATIONS {
            let mut bytes = sample.clone();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..bytes.len());
                // Changing a digit leaves the syntax whole, and so reaches deeper.
                let digit = (at..bytes.len()).find(|&k| bytes[k].is_ascii_digit()).unwrap_or(at);
                let piece = PIECES.choose(&mut rng).unwrap().bytes();
                match rng.random_range(0..4) {
                    0 => bytes[at] = rng.random(),
                    1 => drop(bytes.splice(at..=at, piece)),
                    _ => drop(bytes.splice(digit..=digit, piece)),
                }
            }
            refused += usize::from(read(name, &bytes).is_err());
        }
        assert!(refused > 0, "no damage to {name} was noticed");
    }
}
