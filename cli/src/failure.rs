//! Why a command ends early, and with which exit status.

use std::fmt;
use std::process::ExitCode;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// A file is wrong, or the work could not be done.
    Input(String),
    /// The arguments are wrong.
    Call(String),
    /// The answer is printed, and is a hit that the caller asked to fail on.
    Hit,
    /// The signal with this number asked to stop work that can be resumed.
    Stopped(u8),
}

impl Failure {
    /// For `map_err` on a check of options, which is no fault of the input.
    pub fn call(cause: impl fmt::Display) -> Self {
        Self::Call(cause.to_string())
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::Input(_) => 1,
            Self::Call(_) => 2,
            Self::Hit => 3,
            Self::Stopped(signal) => 128 + signal,
        })
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Input(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(cause) | Self::Call(cause) => f.write_str(cause),
            Self::Hit => f.write_str("there is a hit, and --fail-on-hit is set"),
            Self::Stopped(_) => {
                f.write_str("stopped. What is finished is kept: run the same command to resume")
            }
        }
    }
}
