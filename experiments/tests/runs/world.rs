//! The experiments on many bodies.

use std::collections::HashMap;
use std::process::Command;

use tempfile::TempDir;

macro_rules! run {
    ($name:literal $(, $argument:expr)*) => {{
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!(concat!("CARGO_BIN_EXE_", $name)));
        let output = command.args(["--quick" $(, $argument)*]).arg("--out").arg(folder.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        folder
    }};
}

type Row = HashMap<String, String>;

fn table(folder: &TempDir, name: &str) -> Vec<Row> {
    let reader = csv::Reader::from_path(folder.path().join(name)).unwrap();
    reader.into_deserialize().collect::<Result<_, _>>().unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn every_broad_phase_finds_the_same_pairs_and_no_stand_in_misses() {
    let folder = run!("broad-phase", "--bodies", "1000,3000");
    let rows = table(&folder, "results.csv");
    assert_eq!(rows.len(), 2 * 5 * 2);
    assert!(rows.iter().all(|row| row["same_pairs"] == "true" && number(row, "pairs") > 0.0));
    let rows = table(&folder, "narrow.csv");
    assert!(rows.iter().all(|row| row["missed"] == "0" && number(row, "collisions") > 0.0));
    let false_hits = |name| number(rows.iter().find(|row| row["stand_in"] == name).unwrap(), "false_hits");
    assert!(["box", "hull", "voxel mask 128", "mesh"].map(false_hits).is_sorted_by(|a, b| a > b));
    assert!(false_hits("sphere tree") < false_hits("sphere") / 4.0);
}

#[test]
fn billiards_is_the_same_to_the_byte_at_any_frame_rate() {
    let [slow, fast] =
        ["10", "240"].map(|fps| run!("billiards", "--angle", "-0.02", "--breaks", "1", "--fps", fps));
    let [first, second] =
        [&slow, &fast].map(|folder| std::fs::read(folder.path().join("results.csv")).unwrap());
    assert!(first == second);
    let rows = table(&slow, "results.csv");
    assert!(rows.len() > 60 && rows.iter().filter(|row| row["what"] == "final").count() == 16);
}

#[test]
fn a_thousand_breaks_neither_overlap_nor_gain_energy() {
    for (breaks, restitution) in [("1000", "0.95"), ("20", "0"), ("20", "1")] {
        let row = &table(
            &run!("billiards", "--fps", "20", "--breaks", breaks, "--restitution", restitution),
            "breaks.csv",
        )[0];
        assert!(
            row["breaks"] == breaks
                && row["jams"] == "0"
                && number(row, "events") > 30.0 * number(row, "breaks")
        );
        assert!(number(row, "worst_overlap") <= 1e-9 && number(row, "worst_energy_rise") < 1e-14, "{row:?}");
    }
}

#[test]
fn the_circles_end_where_they_should_and_the_pile_untangles() {
    let folder = run!("push-apart");
    let rows = table(&folder, "results.csv");
    let ends: Vec<_> = rows.iter().map(|row| [number(row, "new_x"), number(row, "new_y")]).collect();
    assert_eq!(ends[..3], [[1.0, 1.0], [5.0, 5.0], [8.0, 2.0]]);
    assert!(((ends[3][0] - ends[4][0]).hypot(ends[3][1] - ends[4][1]) - 4.0).abs() < 1e-14);
    assert_eq!(rows.iter().map(|row| &row["then_touches"]).collect::<Vec<_>>(), ["", "", "", "B", "A", ""]);
    let pile = table(&folder, "pile.csv");
    assert!(number(&pile[0], "overlapping_before") > 3.0 && pile.last().unwrap()["overlapping_after"] == "0");
}

#[test]
fn droplets_keep_volume_and_momentum_and_never_tunnel() {
    for fps in ["2", "60"] {
        let rows = table(&run!("droplets", "--fps", fps), "results.csv");
        for row in &rows {
            assert!(
                row["tunnelled"] == "0"
                    && number(row, "volume_error").max(number(row, "momentum_error")) < 1e-12
            );
        }
        let [merges, landed] = ["merges", "landed"].map(|column| number(rows.last().unwrap(), column));
        assert!(merges > 10.0 && merges + landed == 500.0);
    }
}

#[test]
fn the_orrery_predicts_what_fine_steps_find() {
    let (rows, apart): (Vec<_>, Vec<_>) =
        table(&run!("orrery"), "results.csv").into_iter().partition(|row| !row["predicted"].is_empty());
    assert!(rows.len() >= 3 && apart.iter().all(|row| row["fine_steps"].is_empty()));
    assert_eq!(table(&run!("orrery", "--horizon", "0"), "results.csv").len(), 45);
    assert!(
        rows.iter()
            .all(|row| (0.0..0.0011).contains(&(number(row, "fine_steps") - number(row, "predicted"))))
    );
}

#[test]
fn a_hit_ends_the_run_at_the_touch_and_steering_puts_it_off() {
    let rows = table(&run!("obstacles"), "results.csv");
    for both in rows.chunks(2) {
        assert!(
            both[0]["hit"] == "true"
                && number(&both[0], "gap_at_hit") > 0.0
                && number(&both[0], "gap_at_hit") < 2e-6
        );
        assert!(number(&both[1], "passed") > number(&both[0], "passed"));
    }
}

#[test]
fn parts_assemble_without_overlap_and_their_hulls_do_not() {
    let rows = table(&run!("assembly"), "results.csv");
    assert_eq!(rows.len(), 6);
    for both in rows.chunks(2) {
        assert!(both[0]["succeeded"] == "true" && both[1]["succeeded"] == "false", "{both:?}");
        assert!(both[0]["frames_over_tolerance"] == "0" && number(&both[0], "lasting_ids") > 0.5, "{both:?}");
    }
}
