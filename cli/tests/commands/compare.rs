//! `compare`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Gives the exit status, the answer if there is one, and the errors.
fn compare(folder: &Path, words: &[&str]) -> (Option<i32>, Value, String) {
    let quick = "compare --out out --methods octree --spheres 4,8 --precision 0.02 --pictures 0 --json";
    let mut command = Command::new(env!("CARGO_BIN_EXE_osculate"));
    let done = command.current_dir(folder).args(quick.split(' ')).args(words).output().unwrap();
    let answer = serde_json::from_slice(&done.stdout).unwrap_or_default();
    (done.status.code(), answer, String::from_utf8(done.stderr).unwrap())
}

#[test]
fn files_and_commands_enter_and_a_second_run_repeats_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("box-4.csv"), "0,0,0,1\n").unwrap();
    let program = shlex::try_quote(env!("CARGO_BIN_EXE_osculate")).unwrap();
    let command =
        format!("again={program} pack {{mesh}} --method octree --samples 32 --spheres {{n}} -o {{out}}");
    let words =
        ["builtin:box", "lost.obj", "--entry", "theirs={mesh}-{n}.csv", "--command", &command, "--grow"];
    let (status, answer, errors) = compare(folder.path(), &words);
    assert_eq!((status, answer["ran"].as_u64()), (Some(0), Some(12)), "{errors}");
    let summaries = &answer["summaries"];
    assert!(summaries[1]["grown"] == 1 && summaries[2]["relative_waste"] == 1.0, "{summaries}");
    let read = |path: &Value| fs::read(folder.path().join(path.as_str().unwrap())).unwrap();
    let files: Vec<_> = answer["outputs"].as_array().unwrap().iter().map(read).collect();
    let again = compare(folder.path(), &words).1;
    assert!(again["ran"] == 0 && files.len() > 6);
    assert!(again["outputs"].as_array().unwrap().iter().map(read).eq(files));
}

#[test]
fn the_exit_status_tells_a_wrong_call_from_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    for (words, status, cause) in [
        (&["lost.obj"][..], 1, "every job failed"),
        (&["builtin:box", "--entry", "theirs"], 2, "expected NAME=PATH"),
        (&["builtin:box", "--entry", "octree=a.json"], 2, "listed twice"),
        (&["builtin:box", "--command", "x=a 'b"], 2, "not closed"),
        (&["builtin:box", "--command", "x="], 2, "needs a program"),
        (&["builtin:box", "--time-limit", "0"], 2, "time limit"),
    ] {
        let (code, _, errors) = compare(folder.path(), words);
        assert!(code == Some(status) && errors.contains(cause), "{errors}");
    }
}

#[test]
fn the_help_shows_the_placeholders() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_osculate"));
    let help = command.args(["compare", "--help"]).env_remove("CLICOLOR_FORCE").output().unwrap().stdout;
    assert!(String::from_utf8(help).unwrap().contains("spheres/{mesh}-{n}.json"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_ends_the_command_and_leaves_no_folder_and_no_row() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"(sleep 600 & echo $! "$1" > starting); mv starting started; exec sleep 600"#;
    fs::write(folder.path().join("slow.sh"), script).unwrap();
    for (signal, status) in [("-TERM", 143), ("-INT", 130)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_osculate"));
        command
            .current_dir(&folder)
            .args("compare builtin:box --out out --methods octree --spheres 8".split(' '));
        let mut running = command.args(["--command", "slow=sh slow.sh {mesh}"]).spawn().unwrap();
        let started = folder.path().join("started");
        while !started.exists() && running.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Command::new("sh").arg("-c").arg(format!("kill {signal} {}", running.id())).status().unwrap();
        assert_eq!(running.wait().unwrap().code(), Some(status));
        let noted = fs::read_to_string(&started).unwrap();
        let (orphan, mesh) = noted.trim().split_once(' ').unwrap();
        // A killed process has no command line, even while it waits to be reaped.
        let is_gone = || fs::read(format!("/proc/{orphan}/cmdline")).unwrap_or_default().is_empty();
        let pause = || std::thread::sleep(std::time::Duration::from_millis(10));
        assert!(
            (0..1000).map(|_| pause()).any(|()| is_gone()) && !Path::new(mesh).parent().unwrap().exists()
        );
        assert_eq!(folder.path().join("out/rows").read_dir().unwrap().count(), 1);
        fs::remove_file(started).unwrap();
    }
}
