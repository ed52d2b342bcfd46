//! A file read in chunks, so that its text never has to fit in memory beside its mesh.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::fault::{Parsed, refuse, require};
use super::fields::Fields;
use super::text::{decode_stream, decode_text};
use crate::{Place, Progress};

/// Bytes read at a time. They stay in the processor's cache while they are parsed.
const CHUNK: usize = 1 << 16;
/// Bytes between reports of progress.
const REPORT_EVERY: usize = 1 << 22;

/// Opens a regular file, and gives its size. A pipe or a device could block, or never end.
pub(crate) fn open_regular(path: &Path) -> io::Result<(File, usize)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(io::Error::other(format!("this is {kind}, not a file")));
    }
    Ok((File::open(path)?, usize::try_from(metadata.len()).unwrap_or(usize::MAX)))
}

/// A whole file as text, for the formats that cannot be parsed line by line.
pub(super) fn read_text(path: &Path) -> Parsed<String> {
    Ok(decode_text(&Input::binary(path, &Progress::default())?.into_bytes()?).into_owned())
}

/// A buffered reader of lines or bytes, which counts both and reports its progress.
pub(super) struct Input {
    reader: Box<dyn Read>,
    buffer: Vec<u8>,
    /// How much of the buffer is used up.
    start: usize,
    /// How many bytes came before the buffer.
    passed: usize,
    size: usize,
    line: usize,
    line_was_ended: bool,
    progress: Progress,
}

impl Input {
    /// The bytes as they are.
    pub fn binary(path: &Path, progress: &Progress) -> Parsed<Self> {
        let (file, size) = open_regular(path)?;
        Self::new(Box::new(file), size, progress)
    }

    /// The bytes after any byte-order mark, with UTF-16 turned into UTF-8.
    pub fn text(path: &Path, progress: &Progress) -> Parsed<Self> {
        let (file, size) = open_regular(path)?;
        Self::new(Box::new(decode_stream(file)), size, progress)
    }

    fn new(reader: Box<dyn Read>, size: usize, progress: &Progress) -> Parsed<Self> {
        let (buffer, progress) = (Vec::new(), progress.clone());
        let mut input =
            Self { reader, buffer, start: 0, passed: 0, size, line: 0, line_was_ended: true, progress };
        require!(input.refill()?, "the file is empty");
        require!(
            !input.buffer.starts_with(b"version https://git-lfs"),
            "this is a Git LFS pointer, not the file itself: run `git lfs pull`"
        );
        Ok(input)
    }

    /// Reads on, and says whether there was more. What is unread at least doubles, so that
    /// searching a very long line again and again stays linear.
    #[cold]
    fn refill(&mut self) -> Parsed<bool> {
        if self.offset() / REPORT_EVERY > self.passed / REPORT_EVERY {
            self.progress.report("reading", self.offset().min(self.size), self.size)?;
        }
        self.buffer.drain(..self.start);
        self.passed += std::mem::take(&mut self.start);
        let wanted = CHUNK.max(self.buffer.len());
        self.buffer.reserve(wanted);
        Ok(self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? > 0)
    }

    /// The size of the file, which bounds every count in it.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many bytes have been used.
    pub fn offset(&self) -> usize {
        self.passed + self.start
    }

    /// The line that was read last.
    pub fn place(&self) -> Place {
        Place::Line(self.line.max(1))
    }

    /// Whether the file ended in the middle of the line that was read last.
    pub fn ended_mid_line(&self) -> bool {
        !self.line_was_ended
    }

    /// Up to `count` of the bytes that are at hand, without using them.
    pub fn peek(&self, count: usize) -> &[u8] {
        let unread = &self.buffer[self.start..];
        &unread[..count.min(unread.len())]
    }

    /// Moves past the next line, and gives its range in the buffer.
    #[inline]
    fn advance(&mut self) -> Parsed<Option<std::ops::Range<usize>>> {
        let mut more = true;
        loop {
            let unread = &self.buffer[self.start..];
            let (length, ending) = match memchr::memchr2(b'\n', b'\r', unread) {
                // A CR at the end of the buffer may be half of a CRLF.
                Some(end) if end + 1 < unread.len() || !more => {
                    (end, 1 + usize::from(unread[end..].starts_with(b"\r\n")))
                }
                _ if more => {
                    more = self.refill()?;
                    continue;
                }
                _ if unread.is_empty() => return Ok(None),
                _ => (unread.len(), 0),
            };
            let range = self.start..self.start + length;
            self.start = range.end + ending;
            self.line += 1;
            self.line_was_ended = ending > 0;
            return Ok(Some(range));
        }
    }

    /// The next line, without its LF, CRLF or CR.
    #[inline]
    pub fn line(&mut self) -> Parsed<Option<&[u8]>> {
        Ok(self.advance()?.map(|range| &self.buffer[range]))
    }

    /// The next line that is neither blank nor a `#` comment.
    #[inline]
    pub fn record(&mut self) -> Parsed<Option<Fields<'_>>> {
        while let Some(range) = self.advance()? {
            if !Fields::new(&self.buffer[range.clone()]).is_done() {
                return Ok(Some(Fields::new(&self.buffer[range])));
            }
        }
        Ok(None)
    }

    /// The line of item `index`, out of the `count` `items` that the header declared.
    #[inline]
    pub fn declared_record(&mut self, index: usize, count: usize, items: &str) -> Parsed<Fields<'_>> {
        match self.record()? {
            Some(fields) => Ok(fields),
            None => refuse!("the file ends after {index} of its {count} {items}"),
        }
    }

    /// The next `count` bytes.
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Parsed<&[u8]> {
        while self.buffer.len() - self.start < count {
            require!(count <= self.size && self.refill()?, "the data ends early: the file is cut off");
        }
        self.start += count;
        Ok(&self.buffer[self.start - count..self.start])
    }

    /// Whether all that is left is blanks and zeros.
    pub fn only_padding_is_left(&mut self) -> Parsed<bool> {
        while self.buffer[self.start..].iter().all(|&byte| byte <= b' ') {
            self.start = self.buffer.len();
            if !self.refill()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// All that is left.
    pub fn into_bytes(mut self) -> Parsed<Vec<u8>> {
        self.buffer.drain(..self.start);
        self.reader.read_to_end(&mut self.buffer)?;
        Ok(self.buffer)
    }
}
