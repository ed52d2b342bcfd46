use std::fs;
use std::path::Path;

use osculate::compare::{Entry, Row};

use crate::support::{options, root, run};

/// Runs a shell script with the arguments `{mesh} {n} {out}` and the root folder.
fn script(root: &Path, text: &str, time_limit: f64) -> (usize, Row) {
    let path = root.join("method.sh");
    fs::write(&path, text).unwrap();
    let words = ["sh", path.to_str().unwrap(), "{mesh}", "{n}", "{out}", root.to_str().unwrap(), "$HOME; *"];
    let mut options =
        options(&[Entry::Command { name: "script".into(), arguments: words.map(String::from).into() }]);
    options.job.time_limit = time_limit;
    let (ran, mut report) = run(root, &options);
    (ran, report.rows.remove(0))
}

#[test]
fn a_command_gets_its_words_as_typed_and_is_timed() {
    let root = root(&["$(touch x); -a b.obj"]);
    let text = r#"grep -q '^f ' "$1" && [ "$5" = '$HOME; *' ] && echo "{\"spheres\": [[0,0,0,$2]]}" > "$3""#;
    let (_, row) = script(root.path(), text, 60.0);
    assert!(row.covers() && row.seconds > Some(0.0) && row.cpu_seconds.is_some(), "{row:?}");
    assert_eq!(script(root.path(), text, 60.0), (0, row));
    let (ran, row) = script(root.path(), r#"sleep 0.2; echo 0,0,0,1 > "$3.csv""#, 60.0);
    assert!(ran == 1 && row.spheres == Some(1) && row.seconds > Some(0.2) && row.cpu_seconds < Some(0.2));
}

#[test]
fn a_failing_command_is_a_row_that_says_why() {
    let root = root(&["a.obj"]);
    for (text, cause) in [
        ("seq 100000; echo out of luck >&2; exit 3", "ended with exit status: 3: out of luck"),
        ("cat", "wrote neither {out} nor"),
        (r#"echo '{"spheres": [[0' > "$3""#, "`sh`: its sphere file"),
    ] {
        let error = script(root.path(), text, 60.0).1.error.unwrap();
        assert!(error.contains(cause), "{error}");
    }
    let absent =
        Entry::Command { name: "absent".into(), arguments: vec!["./no-such".into(), "{mesh}".into()] };
    let report = run(root.path(), &options(&[absent])).1;
    assert!(report.rows[0].error.as_ref().unwrap().starts_with("cannot start `./no-such`"));
}

#[test]
fn the_time_limit_ends_a_command_and_what_it_started() {
    let root = root(&["a.obj"]);
    let text = r#"(while [ ! -e "$4/go" ] && [ -d "$4" ]; do sleep 0.05; done; touch "$4/alive") & wait"#;
    assert!(script(root.path(), text, 0.3).1.error.unwrap().contains("time limit of 0.3 s"));
    fs::write(root.path().join("go"), "").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert!(!root.path().join("alive").exists());
}
