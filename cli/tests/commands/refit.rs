//! `refit`, and `pack` from given spheres or under a time limit.

use osculate::formats::write_mesh;
use osculate::{Vector, shapes};

use crate::packing::{json, run};

#[test]
fn a_sequence_gets_a_proven_file_for_each_frame() {
    let folder = tempfile::tempdir().unwrap();
    let (here, rod) = (folder.path(), shapes::builtin("rod").unwrap());
    std::fs::create_dir(here.join("frames")).unwrap();
    for frame in 0..3 {
        let bent = rod.vertices().iter().map(|p| p + Vector::y() * (0.1 * f64::from(frame) * p.x * p.x));
        write_mesh(here.join(format!("frames/f{frame}.obj")), &rod.with_vertices(bent.collect()).unwrap())
            .unwrap();
    }
    json(here, "pack frames/f0.obj --branch 3 --depth 2 --effort 1 --samples 64 -o tree.json");
    let (status, text) = run(here, "refit tree.json frames -o out.json");
    assert!(status == 0 && text.contains("Proven") && text.contains("out-00002.json"), "{text}");
    let measured = json(here, "measure frames/f2.obj out-00002.json --samples 64");
    assert_eq!(measured["levels"][2]["covers_solid"], true);
    assert_eq!(
        json(here, "refit tree.json frames/f2.obj --mesh frames/f0.obj -o one.csv")["outputs"][0],
        "one.csv"
    );
    for (line, cause) in [
        ("refit tree.json frames/f1.obj --mesh builtin:box", "needs the same faces"),
        ("refit tree.json frames/f1.obj --scale 100", "do not fit the mesh"),
        ("refit tree.json frames/f1.obj -o tree.json", "would replace the input"),
    ] {
        let (status, text) = run(here, line);
        assert!(status == 1 && text.contains(cause), "{line}: {text}");
    }
}

#[test]
fn pack_starts_from_a_file_and_says_when_time_ran_out() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    std::fs::write(here.join("two.csv"), "-0.5,0,0,0.8\n0.5,0,0,0.8\n").unwrap();
    let packed = json(here, "pack builtin:box --start two.csv --samples 64");
    assert_eq!(
        (&packed["levels"][0]["spheres"], &packed["levels"][0]["covers_solid"]),
        (&2.into(), &true.into())
    );
    let (status, text) = run(here, "pack builtin:box --max-protrusion 0.01 --time-limit 0 --samples 64");
    assert!(status == 0 && text.contains("time ran out") && text.contains("Proven"), "{text}");
}
