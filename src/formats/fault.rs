//! A reader's error, before the file's path is attached to it.

use std::io;
use std::path::Path;

use crate::{Error, Place};

pub(super) type Parsed<T> = Result<T, Fault>;

/// Boxed, so that results in the readers' inner loops stay small.
#[derive(Debug)]
pub(super) struct Fault(Box<Kind>);

#[derive(Debug)]
enum Kind {
    Content { place: Option<Place>, cause: String },
    Io(io::Error),
    Other(Error),
}

impl Fault {
    #[cold]
    pub fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Kind::Content { place: None, cause: cause.into() }))
    }

    /// Names the place, unless a more exact one is known already.
    pub fn at(mut self, outer: Place) -> Self {
        if let Kind::Content { place, .. } = &mut *self.0 {
            place.get_or_insert(outer);
        }
        self
    }

    pub fn in_file(self, path: &Path) -> Error {
        let path = path.to_owned();
        match *self.0 {
            // A cause may quote the file, which must not break the line or drive the terminal.
            Kind::Content { place, cause } => {
                Error::File { path, place, cause: cause.replace(char::is_control, "\u{fffd}") }
            }
            Kind::Io(source) => Error::Io { path, source },
            Kind::Other(error) => error,
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self(Box::new(Kind::Io(error)))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(cause) => Self::new(cause),
            other => Self(Box::new(Kind::Other(other))),
        }
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        let what = super::without_place(&error);
        let cause = match error.is_eof() {
            true => "the JSON ends early: the file is cut off".to_owned(),
            false => format!("bad JSON at column {}: {what:.200}", error.column()),
        };
        Self::new(cause).at(Place::Line(error.line()))
    }
}

/// A short piece of a file, for a message.
pub(super) fn quoted(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 60;
    let text = text.as_ref();
    let more = if text.len() > SHOWN { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(&text[..text.len().min(SHOWN)]))
}

/// Returns a [`Fault`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)+) => {
        return Err($crate::formats::fault::Fault::new(format!($($cause)+)))
    };
}

/// Returns a [`Fault`] with a formatted cause unless the condition holds.
macro_rules! require {
    ($holds:expr, $($cause:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            $crate::formats::fault::refuse!($($cause)+);
        }
    };
}
pub(super) use {refuse, require};
