//! Compares packing methods over meshes, budgets and seeds. `docs/compare.md` is the manual.
//!
//! A [`Comparison`] lives in a folder. It lists the [`Job`]s that have no [`Row`] yet. A job and its
//! row are serde values, so that it can run in any process that sees the same files.
//!
//! ```no_run
//! use osculate::Progress;
//! use osculate::compare::{CompareOptions, Comparison, Pictures};
//!
//! let comparison = Comparison::open(&["meshes"], "results", &CompareOptions::default())?;
//! for job in comparison.pending() {
//!     comparison.record(&job.run(&Progress::default())?)?;
//! }
//! let report = comparison.report();
//! report.write("results", &Pictures::default())?;
//! println!("{report}");
//! # Ok::<(), osculate::Error>(())
//! ```

mod any_path;
mod command;
mod comparison;
mod entry;
mod fingerprint;
mod group;
mod job;
mod judge;
mod meshes;
mod options;
mod queries;
mod report;
mod row;
mod statistics;
mod summary;

pub use comparison::Comparison;
pub use entry::Entry;
pub use job::Job;
pub use options::{CompareOptions, CoverGoal, JobOptions};
pub use report::{Pictures, Report};
pub use row::Row;
pub use summary::Summary;

// For the experiments.
#[doc(hidden)]
pub use self::{
    meshes::find_meshes,
    queries::{QueryMeasures, Tally},
};

/// For `map_err` on a call that concerns `path`.
fn at(path: &std::path::Path) -> impl Fn(std::io::Error) -> crate::Error {
    move |source| crate::Error::Io { path: path.to_owned(), source }
}
