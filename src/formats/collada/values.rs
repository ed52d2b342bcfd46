//! References and lists of numbers in a COLLADA document.

use hashbrown::HashMap;
use roxmltree::Node;

use crate::Place;
use crate::formats::fault::{Fault, Parsed, quoted, refuse, require};
use crate::formats::fields::Fields;
use crate::formats::xml::{Element, line, tag};

/// Runs `work`, and blames `element` for what goes wrong in it.
pub(super) fn within<T>(element: Element<'_>, work: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    work().map_err(|fault: Fault| fault.at(Place::Line(line(element))))
}

/// The values in an element's text.
pub(super) fn list<'a, T>(element: Element<'a>, parse: fn(&mut Fields<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
    within(element, || {
        let mut values: Vec<T> = Vec::new();
        for text in element.children().filter(Node::is_text).filter_map(|node| node.text()) {
            let mut fields = Fields::new(text.as_bytes());
            while !fields.is_done() {
                values.push(parse(&mut fields)?);
            }
        }
        Ok(values)
    })
}

pub(super) fn numbers<const N: usize>(element: Element<'_>) -> Parsed<[f64; N]> {
    within(element, || match <[f64; N]>::try_from(list(element, Fields::number)?) {
        Ok(values) => Ok(values),
        Err(values) => refuse!("<{}> has {} numbers, not {N}", tag(element), values.len()),
    })
}

pub(super) fn count(element: Element<'_>, attribute: &str) -> Parsed<Option<usize>> {
    within(element, || {
        element.attribute(attribute).map(|text| Fields::new(text.as_bytes()).count()).transpose()
    })
}

/// Elements by tag and id. Exporters reuse ids, between kinds of element and between meshes.
pub(super) struct Ids<'a>(HashMap<(&'a str, String), Element<'a>>);

impl<'a> Ids<'a> {
    pub fn of(elements: impl Iterator<Item = Element<'a>>) -> Self {
        let mut ids = HashMap::new();
        for element in elements {
            if let Some(id) = element.attribute("id") {
                ids.entry((tag(element), id.to_owned())).or_insert(element);
            }
        }
        Self(ids)
    }

    /// The element of one of the `kinds` that an attribute of `from` refers to.
    pub fn find(&self, from: Element<'a>, attribute: &str, kinds: &[&'a str]) -> Option<Element<'a>> {
        let url = from.attribute(attribute)?;
        let id = url.strip_prefix('#').unwrap_or(url);
        let find = |id: &str| kinds.iter().find_map(|&kind| self.0.get(&(kind, id.to_owned())).copied());
        find(id).or_else(|| find(&percent_encoding::percent_decode_str(id).decode_utf8_lossy()))
    }

    /// As [`Self::find`], where the element must exist.
    pub fn follow(&self, from: Element<'a>, attribute: &str, kinds: &[&'a str]) -> Parsed<Element<'a>> {
        within(from, || {
            if let Some(element) = self.find(from, attribute, kinds) {
                return Ok(element);
            }
            let url = from.attribute(attribute).unwrap_or_default();
            require!(
                url.find('#').unwrap_or(0) == 0,
                "{} is in another file, which is never opened",
                quoted(url)
            );
            refuse!("<{}> refers to {}, but there is no such <{}>", tag(from), quoted(url), kinds[0])
        })
    }
}
