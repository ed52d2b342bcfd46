//! The XML of COLLADA, URDF and SRDF files.
//!
//! The programs that write and load these files accept more than the standard does. Their forms are
//! repaired before a strict parser sees them, and every byte keeps its offset, so that an element's range
//! also holds in the original text.

use std::path::Path;

use roxmltree::{Document, Error as XmlError, Node, ParsingOptions};

use super::fault::Fault;
use crate::{Place, Result};

/// The most namespace prefixes that one file may use without declaring them.
const MAX_PREFIXES: usize = 32;

pub(crate) type Element<'a> = Node<'a, 'a>;

/// Repairs `text`, which is from the file `path`, and calls `read` on its document.
pub(crate) fn repair_and_read<T>(
    text: &mut String,
    path: &Path,
    read: impl FnOnce(&Document<'_>) -> T,
) -> Result<T> {
    *text = blank_ignored(std::mem::take(text));
    for _ in 0..MAX_PREFIXES {
        let prefix = match parse_strictly(text) {
            Ok(document) => return Ok(read(&document)),
            Err(XmlError::UnknownNamespace(prefix, _)) => prefix,
            Err(_) => break,
        };
        // An undeclared prefix, such as Gazebo's `sensor:`, becomes part of the name.
        for before in ["<", "</", " ", "\t", "\n"] {
            *text = text.replace(&format!("{before}{prefix}:"), &format!("{before}{prefix}_"));
        }
    }
    parse(text, path).map(|document| read(&document))
}

/// The document in a text that [`repair_and_read`] has repaired.
pub(crate) fn parse<'a>(text: &'a str, path: &Path) -> Result<Document<'a>> {
    parse_strictly(text).map_err(|error| {
        let (cause, line) = match error {
            XmlError::UnclosedRootNode | XmlError::UnexpectedEndOfStream => {
                ("the XML ends early: the file is cut off".into(), text.lines().count())
            }
            _ => (format!("bad XML: {:.200}", error.to_string()), error.pos().row as usize),
        };
        Fault::new(cause).at(Place::Line(line)).in_file(path)
    })
}

fn parse_strictly(text: &str) -> Result<Document<'_>, XmlError> {
    // Entities can expand a small file into a huge one, and their elements have no range to be edited in.
    let allow_dtd = !text.contains("<!ENTITY");
    Document::parse_with_options(text, ParsingOptions { allow_dtd, ..ParsingOptions::default() })
}

/// Puts spaces in place of comments, declarations and control characters. Real files have `--` in a
/// comment, a declaration that is malformed or does not come first, and zeros after the root element.
fn blank_ignored(text: String) -> String {
    const SECTIONS: [(&[u8], &[u8]); 3] = [(b"<!--", b"-->"), (b"<?", b"?>"), (b"<![CDATA[", b"]]>")];
    let (mut bytes, mut at) = (text.into_bytes(), 0);
    while let Some(distance) = memchr::memchr(b'<', &bytes[at..]) {
        let start = at + distance;
        at = start + 1;
        let Some((open, close)) = SECTIONS.into_iter().find(|(open, _)| bytes[start..].starts_with(open))
        else {
            continue;
        };
        let Some(length) = memchr::memmem::find(&bytes[start + open.len()..], close) else { break };
        at = start + open.len() + length + close.len();
        // A CDATA section is content, and is only stepped over.
        if close != b"]]>" {
            bytes[start..at].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }
    for byte in &mut bytes {
        *byte = if matches!(*byte, b'\t' | b'\n' | b'\r') { *byte } else { b' '.max(*byte) };
    }
    String::from_utf8(bytes).expect("only whole characters were replaced")
}

/// An element's name without its namespace.
pub(crate) fn tag(element: Element<'_>) -> &str {
    element.tag_name().name()
}

pub(crate) fn children<'a>(parent: Element<'a>, name: &'a str) -> impl Iterator<Item = Element<'a>> {
    parent.children().filter(move |&child| tag(child) == name)
}

pub(crate) fn child<'a>(parent: Element<'a>, name: &'a str) -> Option<Element<'a>> {
    children(parent, name).next()
}

/// The line on which an element starts. It is counted from the start of the file, so this is for errors only.
pub(crate) fn line(element: Element<'_>) -> usize {
    element.document().text_pos_at(element.range().start).row as usize
}
