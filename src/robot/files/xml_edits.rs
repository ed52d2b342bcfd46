//! New elements in an XML file, laid out as its old ones are.

use std::ops::Range;

use super::xml::Xml;
use crate::formats::xml::Element;

impl Xml {
    /// The line break and indentation before the byte `offset`, or nothing if it does not start a line.
    pub fn indentation(&self, offset: usize) -> &str {
        let before = self.file.text[..offset].trim_end_matches([' ', '\t']);
        let start = ["\r\n", "\n", "\r"].iter().find_map(|ending| before.strip_suffix(ending));
        start.map_or("", |start| &self.file.text[start.len()..offset])
    }

    /// An edit that adds `children`, one to a line, at the end of `parent`.
    pub fn append(&self, parent: Element<'_>, children: &[String]) -> (Range<usize>, String) {
        let (Range { start, end }, text) = (parent.range(), &self.file.text);
        let outer = Some(self.indentation(start)).filter(|outer| !outer.is_empty());
        let outer = outer.unwrap_or(self.file.line_ending());
        let inner = match parent.first_element_child() {
            Some(first) => self.indentation(first.range().start).to_owned(),
            None => format!("{outer}  "),
        };
        let lines: String = children.iter().map(|child| format!("{inner}{child}")).collect();
        if text[..end].ends_with("/>") {
            return (end - 2..end, format!(">{lines}{outer}</{}>", parent.tag_name().name()));
        }
        let last = text[..text[..end].rfind("</").unwrap_or(end)].trim_end().len();
        (last..last, lines)
    }
}

/// `text` for an attribute's value, in ASCII.
pub(super) fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        ' '..='~' if !"&<>\"".contains(letter) => letter.to_string(),
        _ => format!("&#{};", u32::from(letter)),
    };
    text.chars().map(escape).collect()
}
