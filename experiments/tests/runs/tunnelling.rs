//! `tunnelling`.

use std::process::Command;

#[derive(serde::Deserialize)]
struct Row {
    method: String,
    steps: Option<u32>,
    missed: u32,
    late: u32,
    false_hits: u32,
}

#[test]
fn few_steps_miss_contacts_and_the_sweep_misses_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tunnelling"));
    assert!(command.args(["--quick", "--out"]).arg(folder.path()).output().unwrap().status.success());
    let table = csv::Reader::from_path(folder.path().join("results.csv")).unwrap();
    let rows: Vec<Row> = table.into_deserialize().collect::<Result<_, _>>().unwrap();
    let faults =
        rows.iter().filter(|row| row.method == "sweep").map(|row| row.missed + row.late + row.false_hits);
    assert_eq!(faults.collect::<Vec<_>>(), [0; 3]);
    assert!(rows.iter().filter(|row| row.steps == Some(2)).all(|row| row.missed > 0));
    assert!(["plot.svg", "cost.svg"].iter().all(|name| folder.path().join(name).exists()));
}
