//! Comparisons: their jobs, their resumption and their reports.

#[cfg(unix)]
mod commands;
mod jobs;
mod reports;
mod support;
