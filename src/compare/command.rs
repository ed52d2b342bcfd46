//! Runs someone else's program as a method.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use wait4::{ResUse, Wait4};

use super::at;
use crate::error::ensure;
use crate::formats::{SphereFileOptions, SphereFormat, read_spheres, write_mesh};
use crate::{Error, Mesh, Progress, Result, SphereTree};

/// How much of the end of a failed command's output is searched for its last line.
const LOG_TAIL: u64 = 300;

/// An environment variable that all of a command's descendants inherit, by which they are found.
const MARK: &str = "OSCULATE_JOB";

/// What a method made, and its wall-clock and CPU seconds.
pub type Timed = (SphereTree, Option<[f64; 2]>);

/// Runs a program on `mesh`. `fill` puts the input's and the output's paths into each of its arguments.
/// The program sees only file names that we chose, so a mesh's own can never pass for a flag.
pub(super) fn run(
    arguments: &[String],
    fill: impl Fn(&str, &str, &str) -> String,
    mesh: &Mesh,
    time_limit: f64,
    progress: &Progress,
) -> Result<Timed> {
    let scratch =
        tempfile::Builder::new().prefix("osculate-").tempdir().map_err(at(&std::env::temp_dir()))?;
    let [input, output, log] = ["mesh.obj", "spheres.json", "log"].map(|name| scratch.path().join(name));
    write_mesh(&input, mesh)?;
    let fill = |word: &String| fill(word, &input.to_string_lossy(), &output.to_string_lossy());
    // Unlike a pipe, a file never fills up, and is not held open by what the program leaves running.
    let stdout = File::create(&log).map_err(at(&log))?;
    let stderr = stdout.try_clone().map_err(at(&log))?;
    let program = &arguments[0];
    let mut command = Command::new(program);
    command.args(arguments[1..].iter().map(fill)).stdin(Stdio::null()).stdout(stdout).stderr(stderr);
    command.env(MARK, scratch.path());

    let started = Instant::now();
    let mut child =
        command.spawn().map_err(|error| Error::Invalid(format!("cannot start `{program}`: {error}")))?;
    let ended = wait(&mut child, program, time_limit, progress);
    let seconds = started.elapsed().as_secs_f64();
    if !ended.as_ref().is_ok_and(|ended| ended.status.success()) {
        stop_marked(scratch.path(), ended.is_err().then_some(&mut child));
    }
    let ResUse { status, rusage } = ended?;
    ensure!(status.success(), "`{program}` ended with {status}{}", last_line(&log));
    let path = if output.exists() { output } else { only_sphere_file(scratch.path(), program)? };
    let tree = read_spheres(&path, &SphereFileOptions::for_mesh(mesh)).map_err(|error| {
        let cause = error.to_string().replace(&*path.to_string_lossy(), "its sphere file");
        Error::Invalid(format!("`{program}`: {cause}"))
    })?;
    Ok((tree, Some([seconds, (rusage.utime + rusage.stime).as_secs_f64()])))
}

fn wait(child: &mut Child, program: &str, limit: f64, progress: &Progress) -> Result<ResUse> {
    let started = Instant::now();
    loop {
        if let Some(ended) = child.try_wait4().map_err(at(program.as_ref()))? {
            return Ok(ended);
        }
        let elapsed = started.elapsed();
        ensure!(elapsed.as_secs_f64() < limit, "`{program}` was stopped at the time limit of {limit} s");
        progress.report("running a command", 0, 1)?;
        // Polling at this interval overstates the wall-clock time by about 1% at most.
        thread::sleep((elapsed / 100).clamp(Duration::from_micros(200), Duration::from_millis(50)));
    }
}

/// Ends the command if it is still `running`, the processes that bear its mark, and all their descendants. The mark
/// finds those whose parent has died. A process group would be simpler, but Ctrl-C would not reach it.
fn stop_marked(mark: &Path, running: Option<&mut Child>) {
    let mut system = System::new();
    let kind = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, kind);
    let (mut entry, own) = (OsString::from(format!("{MARK}=")), running.as_ref().map(|child| child.id()));
    entry.push(mark);
    let (mut doomed, mut others): (Vec<&Process>, Vec<_>) = (system.processes().values())
        .partition(|process| Some(process.pid().as_u32()) == own || process.environ().contains(&entry));
    while let Some(parent) = doomed.pop() {
        parent.kill();
        // On Windows an older process may name as its parent an id that has been given out again.
        doomed.extend(others.extract_if(.., |process| {
            process.parent() == Some(parent.pid()) && process.start_time() >= parent.start_time()
        }));
    }
    if let Some(child) = running {
        child.kill().and_then(|()| child.wait()).ok();
    }
}

/// For a program that picks its own name or format.
fn only_sphere_file(folder: &Path, program: &str) -> Result<PathBuf> {
    let holds_spheres = |path: &PathBuf| SphereFormat::from_path(path).is_some_and(|kind| !kind.is_mesh());
    let entries = fs::read_dir(folder).map_err(at(folder))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(holds_spheres).collect();
    ensure!(
        files.len() == 1,
        "`{program}` wrote neither {{out}} nor a single .json, .csv or .sph file beside it{}",
        last_line(&folder.join("log"))
    );
    Ok(files.remove(0))
}

/// With a colon before it, or nothing.
fn last_line(log: &Path) -> String {
    let mut tail = Vec::new();
    let read = File::open(log).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_TAIL)))?;
        file.take(LOG_TAIL).read_to_end(&mut tail)
    });
    let text = String::from_utf8_lossy(&tail[..read.unwrap_or(0)]);
    text.trim().lines().last().map(|line| format!(": {}", line.trim())).unwrap_or_default()
}
