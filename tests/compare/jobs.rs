use std::fs;
use std::ops::ControlFlow;

use osculate::compare::{CompareOptions, Comparison, CoverGoal, Entry, Job, Row};
use osculate::measure::{MeasureOptions, measure_level, sphere_protrusions};
use osculate::pack::{Budget, Method, PackOptions, Packer, pack};
use osculate::{Error, Mesh, Progress, Result, SphereTree, shapes};

use crate::support::{OCTREE, files, options, root, run, write_cube};

#[test]
fn jobs_travel_as_json_and_rows_count_once_in_any_order() {
    let root = root(&["a.obj", "b.ply"]);
    let options = CompareOptions { seeds: 2, ..options(&[OCTREE]) };
    let open =
        |out| Comparison::open(&[root.path().join("meshes")], root.path().join(out), &options).unwrap();
    let elsewhere = |job: &Job| -> Row {
        let job: Job = serde_json::from_str(&serde_json::to_string(job).unwrap()).unwrap();
        serde_json::from_str(&serde_json::to_string(&job.run(&Progress::default()).unwrap()).unwrap())
            .unwrap()
    };
    let (spread, local) = (open("spread"), open("local"));
    for job in spread.pending().iter().rev() {
        let (row, lost) = (elsewhere(job), job.failed("the worker died".into()));
        [&lost, &row, &row, &lost].into_iter().for_each(|row| spread.record(row).unwrap());
        assert_eq!(spread.packing(&row).unwrap(), row.packing);
    }
    assert_eq!((spread.pending().len(), local.run().unwrap()), (0, 4));
    let untimed = |comparison: &Comparison| {
        let mut rows = comparison.report().rows;
        rows.iter_mut()
            .for_each(|row| [row.seconds, row.cpu_seconds, row.probe_seconds, row.body_seconds] = [None; 4]);
        rows
    };
    assert_eq!(untimed(&spread), untimed(&local));
    assert!(spread.record(&Row::default()).unwrap_err().to_string().contains("no job"));
}

#[test]
fn only_what_changed_runs_again() {
    let root = root(&["a.obj", "b.obj"]);
    let (root, mut options) =
        (root.path(), options(&[OCTREE, files("theirs", &root.path().join("{mesh}.csv"))]));
    fs::write(root.join("a.csv"), "0,0,0,2\n").unwrap();
    assert_eq!([run(root, &options).0, run(root, &options).0], [4, 0]);
    options.retry = true;
    assert_eq!(run(root, &options).0, 1);
    options.retry = false;
    fs::write(root.join("b.csv"), "0,0,0,2\n").unwrap();
    fs::write(root.join("a.csv"), "0,0,0,3\n").unwrap();
    assert_eq!(run(root, &options).0, 2);
    write_cube(&root.join("meshes/a.obj"), 1.0);
    assert_eq!(run(root, &options).0, 2);
    options.job.effort = 2;
    assert_eq!(run(root, &options).0, 2, "files have no effort");
    options.seeds = 2;
    let (ran, report) = run(root, &options);
    assert_eq!((ran, report.rows.len()), (2, 6), "nor a seed");
    fs::write(root.join(format!("out/rows/{}.json", report.rows[0].key)), "{\"mesh\":").unwrap();
    fs::remove_file(root.join(format!("out/spheres/{}.json", report.rows[1].key))).unwrap();
    assert_eq!(run(root, &options).0, 2);
}

#[test]
fn a_stopped_run_resumes_and_a_changed_mesh_is_noticed() {
    let root = root(&["a.obj", "b.obj", "c.obj"]);
    let stop = |stage: &str, _| {
        if stage == "job 2 of 3" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let stopping = CompareOptions { progress: Progress::new(stop), ..options(&[OCTREE]) };
    let comparison =
        Comparison::open(&[root.path().join("meshes")], root.path().join("out"), &stopping).unwrap();
    assert!(matches!(comparison.run(), Err(Error::Cancelled)));
    assert_eq!((comparison.report().pending, comparison.report().common_meshes), (2, vec!["a".into()]));
    write_cube(&root.path().join("meshes/b.obj"), 1.0);
    assert!(
        comparison.pending()[0].run(&Progress::default()).unwrap().error.unwrap().contains("has changed")
    );
    assert_eq!(run(root.path(), &options(&[OCTREE])).0, 2);
}

#[test]
fn every_mesh_of_a_folder_has_its_own_name() {
    let root = root(&["a.obj", "a.ply", "b.obj", "deep/b.obj", "._b.obj", ".git/c.obj"]);
    let sources = [root.path().join("meshes"), root.path().join("meshes/./b.obj"), "builtin:rod".into()];
    let comparison = Comparison::open(&sources, root.path().join("out"), &options(&[OCTREE])).unwrap();
    let names: Vec<String> = comparison.pending().into_iter().map(|job| job.mesh).collect();
    assert_eq!(names, ["a.obj", "a.ply", "b", "deep/b", "rod"]);
}

#[test]
fn a_trees_nearest_level_is_grown_to_cover() {
    let root = root(&["{n}.obj"]);
    let tree = r#"{"format": "osculate.spheres", "version": 1, "levels": [
        {"spheres": [[0, 0, 0, 1]]}, {"spheres": [[0, 0, 0, 5], [0, 0, 1, 5]], "parents": [0, 0]}]}"#;
    fs::write(root.path().join("{n}.json"), tree).unwrap();
    let entries = [files("theirs", &root.path().join("{mesh}.json")), Entry::Method(Method::Inner)];
    let mut options = CompareOptions { spheres: vec![1, 8], ..options(&entries) };
    options.job.grow = true;
    let rows = run(root.path(), &options).1.rows;
    let near = |value: Option<f64>, truth: f64| (value.unwrap() - truth).abs() < 0.06;
    let (ball, reach) = (std::f64::consts::PI / 6.0, 3f64.sqrt());
    assert!(rows[0].grown && rows[0].covers() && rows[0].seconds.is_none());
    assert!(near(rows[0].ungrown_waste, ball - 1.0) && near(rows[0].waste, ball * reach.powi(3) - 1.0));
    assert!(near(rows[0].ungrown_gap_of_diagonal, (reach - 1.0) / (2.0 * reach)));
    assert!(!rows[1].grown && !rows[1].covers());
    assert_eq!((rows[2].spheres, rows[2].grown), (Some(2), false));
}

#[test]
fn a_tree_has_a_row_for_each_level_and_its_file_ends_there() {
    let root = root(&["a.obj"]);
    ["2", "4"].iter().for_each(|n| fs::write(root.path().join(format!("{n}.csv")), "0,0,0,2\n").unwrap());
    let entries = [
        files("flat", &root.path().join("{n}.csv")),
        Entry::Method(Method::Medial),
        files("lost", "x".as_ref()),
    ];
    let options =
        CompareOptions { branch: Some(2), depth: Some(2), efforts: vec![1, 2], ..options(&entries) };
    let (ran, report) = run(root.path(), &options);
    let rows =
        Vec::from_iter(report.rows.iter().map(|row| (&row.method[..], row.effort, row.level, row.budget)));
    let level = |level: usize| {
        let budget = 1usize << level;
        let medial = |effort| ("medial", Some(effort), Some(level), budget);
        [("flat", None, None, budget), medial(1), medial(2), ("lost", None, Some(level), budget)]
    };
    assert_eq!((ran, rows), (5, [level(1), level(2)].concat()));
    assert!(report.summaries.len() == 8 && report.to_string().contains("medial, effort 2"), "{report}");
    for row in report.rows.iter().filter(|row| row.method == "medial") {
        let file = root.path().join(format!("out/spheres/{}.json", row.key));
        let tree = osculate::formats::read_spheres(file, &Default::default()).unwrap();
        assert!(tree.is_linked() && Some(tree.levels().len() - 1) == row.level && row.covers());
        assert_eq!(row.seconds.is_some(), row.level == Some(2));
    }
    assert_eq!(run(root.path(), &options), (0, report));
}

#[test]
fn hollow_spheres_are_grown_and_ranked_only_as_far_as_is_asked() {
    let root = root(&["a.obj"]);
    let corners =
        (0..8).map(|k| [1, 2, 4].map(|bit| if k & bit == 0 { "-1," } else { "1," }).concat() + "1.3\n");
    fs::write(root.path().join("a.csv"), String::from_iter(corners)).unwrap();
    fs::write(root.path().join("big.csv"), "0,0,0,9\n").unwrap();
    let entries = ["big", "a"].map(|name| files(name, &root.path().join(format!("{name}.csv"))));
    let mut options = CompareOptions { reference: Some("a".into()), ..options(&entries) };
    let mut compared = |grow, cover| {
        (options.job.grow, options.job.cover) = (grow, cover);
        let report = run(root.path(), &options).1;
        let line = report
            .to_string()
            .lines()
            .find(|line| line.contains(" a† ") || line.contains(" a "))
            .unwrap()
            .to_owned();
        assert!(
            report.summaries[0].relative_excess > Some(1.0)
                && report.summaries[1].relative_excess == Some(1.0)
        );
        (report.rows[1].clone(), line)
    };
    let (bare, line) = compared(false, CoverGoal::Solid);
    assert!(line.contains("gaps") && !line.contains('*') && bare.probe_misses > Some(0.0), "{line}");
    let (shell, line) = compared(true, CoverGoal::Surface);
    assert!(line.contains("hollow") && line.contains('*') && shell.missed > Some(0.0), "{line}");
    let (full, line) = compared(true, CoverGoal::Solid);
    assert!(line.contains("solid") && [full.probe_misses, full.body_misses] == [Some(0.0); 2], "{line}");
    assert!(bare.excess < shell.excess && shell.excess < full.excess && shell.false_body < full.false_body);
}

struct Moody;

impl Packer for Moody {
    fn label(&self) -> String {
        "moody".into()
    }

    fn pack(&self, mesh: &Mesh, options: &PackOptions) -> Result<SphereTree> {
        assert!(options.seed == 1, "not this seed");
        Method::Octree.pack(mesh, options)
    }
}

#[test]
fn a_packer_is_measured_like_a_method_and_its_panic_is_a_row() {
    let root = root(&["a.obj"]);
    let rows =
        run(root.path(), &CompareOptions { seeds: 2, ..options(&[OCTREE, Entry::packer(Moody)]) }).1.rows;
    assert!(rows[2].method == "moody" && rows[2].waste == rows[0].waste && rows[2].cpu_seconds.is_some());
    assert_eq!(rows[3].error.as_deref(), Some("it panicked: not this seed"));
}

#[test]
fn the_search_for_each_protrusion_comes_near_the_proven_bound() {
    let mesh = shapes::builtin("torus").unwrap();
    let options =
        PackOptions { method: Method::Octree, budget: Budget::Spheres(12), ..PackOptions::default() };
    let mut spheres = pack(&mesh, &options).unwrap().leaves().to_vec();
    spheres.extend(
        [[1.0, 0.0, 0.0, 0.1], [0.0, 0.0, 0.0, 0.7], [1.0, 0.0, 0.0, 0.45]].map(osculate::Sphere::from),
    );
    let quick = MeasureOptions { samples: Some(1024), ..MeasureOptions::default() };
    for (sphere, found) in spheres.iter().zip(sphere_protrusions(&mesh, &spheres)) {
        let bound = measure_level(&mesh, &[*sphere], &quick).unwrap().worst_protrusion;
        assert!(found <= bound && found >= 0.9 * bound - 1e-3, "{found} against {bound} for {sphere:?}");
    }
}
