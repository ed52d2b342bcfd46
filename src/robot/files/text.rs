//! Text files that are written back in the encoding that they came in.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::formats::open_regular;
use crate::{Error, Place, Result};

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    /// A character for each byte, which keeps the bytes of any other encoding too.
    Latin1,
    Utf16 {
        is_big_endian: bool,
    },
}

/// A file's text. A byte-order mark stays in it.
#[derive(Debug)]
pub(in crate::robot) struct Text {
    pub path: PathBuf,
    pub text: String,
    encoding: Encoding,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        open_regular(path)
            .and_then(|(mut file, _)| file.read_to_end(&mut bytes))
            .map_err(|source| Error::Io { path: path.to_owned(), source })?;
        let (text, encoding) = match bytes[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                let is_big_endian = bytes[0] == 0xfe;
                let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
                (String::from_utf16_lossy(&units), Encoding::Utf16 { is_big_endian })
            }
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, Encoding::Utf8),
                Err(error) => (error.as_bytes().iter().copied().map(char::from).collect(), Encoding::Latin1),
            },
        };
        let file = Self { path: path.to_owned(), text, encoding };
        if file.content().trim().is_empty() { Err(file.fault(None, "the file is empty")) } else { Ok(file) }
    }

    /// The text after any byte-order mark.
    pub fn content(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// `text` in this file's encoding. What was added to it must be ASCII.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::Latin1 => text.chars().map(|letter| letter as u8).collect(),
            Encoding::Utf16 { is_big_endian } => text
                .encode_utf16()
                .flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                .collect(),
        }
    }

    pub fn line_ending(&self) -> &'static str {
        ["\r\n", "\n", "\r"].into_iter().find(|ending| self.text.contains(ending)).unwrap_or("\n")
    }

    pub fn fault(&self, line: Option<usize>, cause: impl ToString) -> Error {
        let cause = cause.to_string().replace(char::is_control, " ");
        Error::File { path: self.path.clone(), place: line.map(Place::Line), cause }
    }
}
