//! Text files that are edited in place, so that the bytes between the edits stay as they are.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::formats::{decode_text, open_regular};
use crate::{Error, Place, Result};

#[derive(Debug)]
pub(in crate::robot) struct Text {
    pub path: PathBuf,
    /// Without a byte-order mark, and with U+FFFD for bytes that are no text.
    pub text: String,
    bytes: Vec<u8>,
    /// The encoding in which edits are written.
    encoding: &'static Encoding,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        open_regular(path)
            .and_then(|(mut file, _)| file.read_to_end(&mut bytes))
            .map_err(|source| Error::Io { path: path.to_owned(), source })?;
        let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
        let file = Self { path: path.to_owned(), text: decode_text(&bytes).into_owned(), bytes, encoding };
        if file.text.trim().is_empty() { Err(file.fault(None, "the file is empty")) } else { Ok(file) }
    }

    /// The file's bytes with each range of the text replaced. The ranges are in order.
    pub fn edited(&self, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> Vec<u8> {
        let (byte_offsets, mut result, mut done) = (self.byte_offsets(), Vec::new(), 0);
        for (range, new) in edits {
            result.extend(&self.bytes[done..byte_offsets[range.start]]);
            if self.encoding == UTF_8 {
                result.extend(new.bytes());
            } else {
                let unit = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                result.extend(new.encode_utf16().flat_map(unit));
            }
            done = byte_offsets[range.end];
        }
        result.extend(&self.bytes[done..]);
        result
    }

    /// For each offset in the text, that of its character in the file.
    fn byte_offsets(&self) -> Vec<usize> {
        let mut offset = Encoding::for_bom(&self.bytes).map_or(0, |(_, length)| length);
        let mut byte_offsets = Vec::with_capacity(self.text.len() + 1);
        for letter in self.text.chars() {
            byte_offsets.extend(std::iter::repeat_n(offset, letter.len_utf8()));
            let next = &self.bytes[offset..self.bytes.len().min(offset + 4)];
            offset += match next.utf8_chunks().next() {
                _ if self.encoding != UTF_8 => next.len().min(2 * letter.len_utf16()),
                Some(chunk) if chunk.valid().is_empty() => chunk.invalid().len(),
                _ => letter.len_utf8(),
            };
        }
        byte_offsets.push(offset);
        byte_offsets
    }

    pub fn line_ending(&self) -> &'static str {
        ["\r\n", "\n", "\r"].into_iter().find(|ending| self.text.contains(ending)).unwrap_or("\n")
    }

    pub fn fault(&self, line: Option<usize>, cause: impl ToString) -> Error {
        let cause = cause.to_string().replace(char::is_control, " ");
        Error::File { path: self.path.clone(), place: line.map(Place::Line), cause }
    }
}
