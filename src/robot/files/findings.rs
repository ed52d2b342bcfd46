//! Warnings that are each given once, with the names that they apply to.

use crate::robot::names;

#[derive(Default)]
pub(in crate::robot) struct Findings(Vec<(&'static str, Vec<String>)>);

impl Findings {
    pub fn add(&mut self, message: &'static str, name: &str) {
        match self.0.iter_mut().find(|(known, _)| *known == message) {
            Some((_, names)) if names.iter().any(|known| known == name) => {}
            Some((_, names)) => names.push(name.into()),
            None => self.0.push((message, vec![name.into()])),
        }
    }

    /// Each message with its first few names, in the order in which they were found.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(message, found)| {
            Some(format!("{message}: {}", names::listed(found.iter().map(String::as_str))?))
        })
    }
}
