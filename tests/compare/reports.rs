use std::fs;

use osculate::compare::{CompareOptions, Comparison, Pictures};

use crate::support::{OCTREE, files, options, root, run, write_cube};

#[test]
fn summaries_cover_the_meshes_that_every_method_managed() {
    let root = root(&["a.obj", "b.obj"]);
    let root = root.path();
    write_cube(&root.join("meshes/c.obj"), 1.0);
    fs::write(root.join("meshes/bad.obj"), "v 0 0 0\nf 1 2 3\n").unwrap();
    fs::write(root.join("a.csv"), "0,0,0,2\n").unwrap();
    fs::write(root.join("c.csv"), "0,0,0,2\n0,0,0,1\n").unwrap();
    let entries = [OCTREE, files("some", &root.join("{mesh}.csv")), files("none", &root.join("lost.csv"))];
    let report = run(root, &options(&entries)).1;
    assert_eq!((report.meshes, &report.common_meshes[..]), (4, &["a".to_owned(), "c".into()][..]));
    let counts: Vec<_> = report.summaries.iter().map(|summary| (summary.runs, summary.failures)).collect();
    assert_eq!(counts, [(2, 1), (2, 2), (0, 4)]);
    let waste = |mesh, method| {
        report.rows.iter().find(|row| row.mesh == mesh && row.method == method).unwrap().waste.unwrap()
    };
    let (some, [a, c]) = (&report.summaries[1], ["a", "c"].map(|mesh| waste(mesh, "some")));
    assert_eq!([some.waste_low, some.waste, some.waste_high], [a, (a + c) / 2.0, c].map(Some));
    assert_eq!(some.relative_waste, Some((a / waste("a", "octree") + c / waste("c", "octree")) / 2.0));
    assert_eq!((some.spheres, some.most_spheres), (Some(1.5), Some(2)));
    assert!(report.to_string().contains("bad, octree at 8 and 2 more: "), "{report}");
}

#[test]
fn names_stay_text_in_every_file() {
    let name = "=1+<script>\"&%_\\\u{1b}";
    let root = root(&["@a&b.obj"]);
    fs::write(root.path().join("a.csv"), "0,0,0,2\n").unwrap();
    let entries = [files(name, &root.path().join("a.csv")), files("<i>", &root.path().join("<b>.csv"))];
    let report = run(root.path(), &options(&entries)).1;
    let png = [(report.rows[0].key.clone(), vec![1, 2, 3])].into();
    let pictures =
        Pictures { png, caption: name.into(), legend: vec![(name.into(), [0; 3])], ..Default::default() };
    report.write(root.path(), &pictures).unwrap();
    let read = |name| fs::read_to_string(root.path().join(name)).unwrap();

    let html = read("report.html");
    let page = roxmltree::Document::parse(html.strip_prefix("<!DOCTYPE html>").unwrap()).unwrap();
    assert!(!page.descendants().any(|node| node.has_tag_name("script") || node.has_tag_name("i")));
    assert!(page.descendants().any(|node| node.text() == Some("@a&b")));
    let sources: Vec<&str> = page.descendants().filter_map(|node| node.attribute("src")).collect();
    assert!(
        sources.iter().all(|source| source.starts_with("data:"))
            && sources.contains(&"data:image/png;base64,AQID")
    );

    let results = read("results.csv");
    let first = csv::Reader::from_reader(results.as_bytes()).into_records().next().unwrap().unwrap();
    assert_eq!([&first[0], &first[1]], ["'@a&b", &format!("'{name}")]);
    assert!(read("summary.csv").contains("\n\"'=1+"));
    assert!(
        read("tables/a-b.tex")
            .contains(r#"=1+\textless{}script\textgreater{}{\ttfamily\char34}\&\%\_\textbackslash{}?"#)
    );
    assert!(!read("summary.tex").contains("missed"), "a column of zeros");
    assert_eq!(fs::read(root.path().join("pictures/a-b_1-script_8.png")).unwrap(), [1, 2, 3]);
    assert!(!report.to_string().contains('\u{1b}'));
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let root = root(&["a.obj"]);
    let root = root.path();
    fs::create_dir(root.join("empty")).unwrap();
    fs::write(root.join("results.csv"), "mine").unwrap();
    let good = options(&[OCTREE]);
    for (meshes, out, options, cause) in [
        ("empty", "out", good.clone(), "no mesh file"),
        ("meshes", ".", good.clone(), "would be replaced"),
        ("meshes", "out", options(&[OCTREE, OCTREE]), "`octree` is listed twice"),
        ("meshes", "out", options(&[files("x", "{name}.json".as_ref())]), "in braces"),
        ("meshes", "out", CompareOptions { spheres: vec![0], ..good.clone() }, "number of spheres"),
        (
            "meshes",
            "out",
            CompareOptions { reference: Some("x".into()), ..good.clone() },
            "not among: octree",
        ),
        ("meshes", "out", CompareOptions { depth: Some(30), ..good.clone() }, "at most"),
        ("meshes", "out", CompareOptions { efforts: vec![1, 10], ..good.clone() }, "effort"),
        ("meshes", "out", CompareOptions { against: Some("lost.obj".into()), ..good.clone() }, "lost.obj"),
        ("meshes", "out", CompareOptions { seeds: 0, ..good }, "number of seeds"),
    ] {
        let error = Comparison::open(&[root.join(meshes)], root.join(out), &options).unwrap_err().to_string();
        assert!(error.contains(cause) && !root.join("out").exists(), "{error}");
    }
}
