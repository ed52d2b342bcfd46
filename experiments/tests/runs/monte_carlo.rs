//! `monte-carlo`.

use std::process::Command;

#[derive(serde::Deserialize)]
struct Row {
    sampling: String,
    samples: u64,
    rms_error: f64,
    held_truth: f64,
}

#[test]
fn intervals_hold_the_truth_and_quasi_random_points_err_less() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_monte-carlo"));
    assert!(command.args(["--quick", "--out"]).arg(folder.path()).output().unwrap().status.success());
    let table = csv::Reader::from_path(folder.path().join("results.csv")).unwrap();
    let rows: Vec<Row> = table.into_deserialize().collect::<Result<_, _>>().unwrap();
    assert!(rows.iter().map(|row| row.held_truth).sum::<f64>() > 0.93 * rows.len() as f64);
    let error = |sampling| -> f64 {
        rows.iter()
            .filter(|row| row.sampling == sampling && row.samples > 10_000)
            .map(|row| row.rms_error)
            .sum()
    };
    assert!(error("quasi_random") < 0.8 * error("plain"));
    assert!(["plot.svg", "run.json"].iter().all(|name| folder.path().join(name).exists()));
}
