//! What the benchmarks share: their arguments, awkward shapes, and timing.
#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod cad;
pub mod contact;

use std::hint::black_box;
use std::time::Instant;

use cpu_time::ProcessTime;
use osculate::Mesh;
use osculate::formats::read_mesh;

/// The meshes named after `--`, or else `defaults`.
pub fn meshes(defaults: &[&str]) -> Vec<(String, Mesh)> {
    let mut sources: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if sources.is_empty() {
        sources = defaults.iter().map(|&source| source.to_owned()).collect();
    }
    let read = |source: &String| {
        let mesh = read_mesh(source).unwrap_or_else(|error| {
            eprintln!("error: {error}");
            std::process::exit(1)
        });
        (std::path::Path::new(source).file_stem().unwrap_or_default().to_string_lossy().into_owned(), mesh)
    };
    sources.iter().map(read).collect()
}

/// The same mesh with nothing prepared.
pub fn fresh(mesh: &Mesh) -> Mesh {
    Mesh::new(mesh.vertices().to_vec(), mesh.faces().to_vec()).expect("it was a mesh before")
}

/// The least seconds that `work` takes in `runs` runs on `threads` threads. One thread's are CPU seconds,
/// which other work on the machine disturbs less.
pub fn best_time<T>(threads: usize, runs: usize, mut work: impl FnMut() -> T + Send) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
    let mut once = || {
        let start = Instant::now();
        let (_, cpu) = cpu_seconds(|| black_box(work()));
        if threads == 1 { cpu } else { start.elapsed().as_secs_f64() }
    };
    pool.install(|| (0..runs).map(|_| once()).fold(f64::INFINITY, f64::min))
}

/// What `work` gives, and the CPU seconds that it takes.
pub fn cpu_seconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ProcessTime::now();
    (work(), start.elapsed().as_secs_f64())
}
