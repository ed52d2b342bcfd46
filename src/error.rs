use std::fmt;
use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each prints as one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        source: std::io::Error,
    },
    /// A file's content is wrong.
    #[error("{}{}: {cause}", path.display(), place.as_ref().map(|p| format!(", {p}")).unwrap_or_default())]
    File {
        /// The file.
        path: PathBuf,
        /// Where in it, unless the whole file is at fault.
        place: Option<Place>,
        /// What is wrong.
        cause: String,
    },
    /// An argument is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The [`Progress`](crate::Progress) observer asked to stop.
    #[error("stopped before the work was done")]
    Cancelled,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, counted from 1.
    Line(usize),
    /// An offset into binary data.
    Byte(usize),
    /// A named part, such as `accessor 3`.
    Part(String),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(offset) => write!(f, "byte {offset}"),
            Self::Part(name) => f.write_str(name),
        }
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
