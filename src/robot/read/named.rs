//! The links or the joints of a URDF, by name.

use hashbrown::HashMap;

use crate::Result;
use crate::formats::xml::Element;
use crate::robot::files::xml::Xml;

/// Elements of one kind, which have unique names.
pub(super) struct NamedElements<'a> {
    pub all: Vec<(&'a str, Element<'a>)>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> NamedElements<'a> {
    pub fn new(urdf: &Xml, kind: &str, elements: impl Iterator<Item = Element<'a>>) -> Result<Self> {
        let mut named = Self { all: Vec::new(), indices: HashMap::new() };
        for element in elements {
            let name = urdf.attribute(element, "name")?;
            if named.index(name).is_some() {
                return Err(urdf.fault(element, format!("a second {kind} is named `{name}`")));
            }
            named.add(name, element);
        }
        Ok(named)
    }

    pub fn add(&mut self, name: &'a str, element: Element<'a>) {
        self.indices.insert(name, self.all.len());
        self.all.push((name, element));
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }
}
