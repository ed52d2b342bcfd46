//! `cloth-drape`, `cone-culling` and `untangling`.

use std::process::Command;

use serde::Deserialize;
use serde::de::DeserializeOwned;

fn run<Row: DeserializeOwned>(binary: &str) -> (Vec<Row>, String, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let done = Command::new(binary).args(["--quick", "--out"]).arg(folder.path()).output().unwrap();
    assert!(done.status.success() && folder.path().join("plot.svg").exists());
    let table = csv::Reader::from_path(folder.path().join("results.csv")).unwrap();
    (
        table.into_deserialize().collect::<Result<_, _>>().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        folder,
    )
}

#[test]
fn the_drape_crosses_itself_only_without_contacts() {
    #[derive(Deserialize)]
    struct Row {
        pairs: usize,
        body_pairs: usize,
        mean_speed: f64,
        self_contacts: usize,
    }
    let (rows, _, folder) = run::<Row>(env!("CARGO_BIN_EXE_cloth-drape"));
    let (on, off) = rows.split_at(rows.len() / 2);
    assert!(on[1..].iter().all(|row| row.pairs + row.body_pairs == 0 && row.mean_speed > 0.05));
    assert!(on.iter().any(|row| row.self_contacts > 20));
    assert!(off.iter().any(|row| row.pairs > 0 && row.body_pairs > 0));
    assert_eq!(folder.path().join("on").read_dir().unwrap().count(), on.len());
}

#[test]
fn culling_saves_tests_and_is_not_fooled_by_the_spiral() {
    #[derive(Deserialize)]
    struct Row {
        tests: usize,
    }
    let (rows, output, _) = run::<Row>(env!("CARGO_BIN_EXE_cone-culling"));
    for [none, fans, cones, _] in rows.as_chunks().0 {
        assert!(none.tests > fans.tests && fans.tests >= cones.tests);
    }
    assert!(output.contains(r#"rule says "free"; with the outline it says "unknown""#), "{output}");
}

#[test]
fn our_untangling_solves_what_contour_minimisation_does_not() {
    #[derive(Deserialize)]
    struct Row {
        method: String,
        solved: f64,
    }
    let (rows, _, _) = run::<Row>(env!("CARGO_BIN_EXE_untangling"));
    let solved =
        |method| Vec::from_iter(rows.iter().filter(|row| row.method == method).map(|row| row.solved == 1.0));
    assert!(solved("ours").len() > 12 && !solved("ours").contains(&false));
    assert!(solved("contours").contains(&true) && solved("contours").contains(&false));
}
