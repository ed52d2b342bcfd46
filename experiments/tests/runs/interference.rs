//! `separation` and `time-critical`.

use std::collections::HashMap;
use std::process::Command;

/// The rows of these tables, from one quick run.
fn quick_rows<const N: usize>(binary: &str, tables: [&str; N]) -> [Vec<HashMap<String, String>>; N] {
    let folder = tempfile::tempdir().unwrap();
    let done = Command::new(binary).arg("--quick").arg("--out").arg(folder.path()).output().unwrap();
    assert!(done.status.success() && folder.path().join("plot.svg").exists(), "{done:?}");
    tables.map(|name| {
        csv::Reader::from_path(folder.path().join(name)).unwrap().deserialize().map(Result::unwrap).collect()
    })
}

#[test]
fn our_vectors_all_separate_and_the_loop_normal_is_never_shorter() {
    let [rows, proofs] = quick_rows(env!("CARGO_BIN_EXE_separation"), ["results.csv", "proof.csv"]);
    assert_eq!(proofs.iter().filter(|row| row["share_proven"] == "1.0").count(), 9);
    assert_eq!(rows.len(), 24);
    for row in rows.iter().filter(|row| row["method"] != "parry's contact") {
        assert_eq!(row["share_separated"], "1.0");
        assert!(row["method"] != "loop normal" || row["median_length"].parse::<f64>().unwrap() > 0.999_999);
    }
}

#[test]
fn no_budget_misses_and_the_largest_is_exact() {
    let [rows] = quick_rows(env!("CARGO_BIN_EXE_time-critical"), ["results.csv"]);
    assert!(rows.iter().all(|row| row["missed"] == "0"));
    assert!(rows[0]["accuracy"] != "1.0" && rows.last().unwrap()["accuracy"] == "1.0");
}
