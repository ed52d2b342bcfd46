//! `packing`.

use std::process::Command;

#[derive(serde::Deserialize)]
struct Row {
    mesh: String,
    budget: usize,
    method: String,
    volume_ratio: f64,
    false_points: f64,
    false_large: f64,
    misses: usize,
}

#[test]
fn a_row_of_spheres_fits_the_rod_and_covers_miss_no_probe() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_packing"));
    let done = command.args(["--quick", "--out"]).arg(folder.path()).output().unwrap();
    let said = String::from_utf8(done.stdout).unwrap();
    assert!(
        done.status.success() && said.contains("False hits of points are best predicted by excess"),
        "{said}"
    );
    let table = csv::Reader::from_path(folder.path().join("results.csv")).unwrap();
    let rows: Vec<Row> = table.into_deserialize().collect::<Result<_, _>>().unwrap();
    let tight = |mesh: &str, budget| {
        rows.iter().find(|row| row.mesh == mesh && row.budget == budget && row.method == "tight").unwrap()
    };
    assert!(tight("rod", 1).volume_ratio > 1000.0 && tight("rod", 64).volume_ratio < 3.0);
    // Points fall in the waste as often as its volume says.
    let torus = tight("torus", 8);
    assert!((torus.false_points / (torus.volume_ratio - 1.0) - 1.0).abs() < 0.15);
    for row in &rows {
        match row.method.as_str() {
            "inner" => assert!(row.misses > 0 && row.false_large == 0.0),
            "cluster" => {}
            _ => assert_eq!(row.misses, 0),
        }
    }
    assert!(
        ["plot.svg", "rankings.csv", "prediction.csv"].iter().all(|name| folder.path().join(name).exists())
    );
}
