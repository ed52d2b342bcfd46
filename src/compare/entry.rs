use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;
use crate::pack::{Method, Packer};

/// A method in a comparison.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// A built-in method.
    Method(Method),
    /// Sphere files that were made beforehand.
    Files {
        /// Its name in tables and plots.
        name: String,
        /// Their path, with `{mesh}` for the mesh's name, `{n}` for the budget, and perhaps `{seed}`,
        /// `{effort}`, `{branch}` and `{depth}`.
        pattern: String,
    },
    /// A program, which is run and timed. No shell is involved.
    Command {
        /// Its name in tables and plots.
        name: String,
        /// The program and its arguments, with `{mesh}` for the path of an OBJ copy of the mesh, `{n}`
        /// for the budget, `{out}` for the sphere file to write, and perhaps the others of [`Entry::Files`].
        arguments: Vec<String>,
    },
    /// A method in this program. Its jobs cannot be serialised. Its rows are kept until the program is
    /// rebuilt, so a parameter that is chosen at run time belongs in its label.
    #[serde(skip)]
    Packer(Arc<dyn Packer + Send>),
    /// A function of another language, whose binding calls it and passes the result to `Job::run_with`.
    #[doc(hidden)]
    Function {
        name: String,
        /// A hash of its code.
        code: String,
        /// Those of the placeholders' names that it takes.
        parameters: Vec<String>,
    },
}

impl Entry {
    /// The entry for a method of your own.
    pub fn packer(packer: impl Packer + Send + 'static) -> Self {
        Self::Packer(Arc::new(packer))
    }

    /// Its name in tables and plots.
    pub fn name(&self) -> String {
        match self {
            Self::Method(method) => method.label(),
            Self::Files { name, .. } | Self::Command { name, .. } | Self::Function { name, .. } => {
                name.clone()
            }
            Self::Packer(packer) => packer.label(),
        }
    }

    /// Whether it heeds the `seed`, the `effort` or another parameter. If not it runs once for all their values,
    /// since equal repeats would falsely narrow its interval.
    pub(super) fn takes(&self, parameter: &str) -> bool {
        let mark = format!("{{{parameter}}}");
        match self {
            Self::Method(Method::Cluster | Method::Octree) => parameter != "effort",
            Self::Method(_) | Self::Packer(_) => true,
            Self::Files { pattern, .. } => pattern.contains(&mark),
            Self::Command { arguments, .. } => arguments.iter().any(|word| word.contains(&mark)),
            Self::Function { parameters, .. } => parameters.iter().any(|own| own == parameter),
        }
    }

    /// One that is told only a number of spheres makes flat sets, and runs once for each level of the others' trees.
    pub(super) fn makes_trees(&self) -> bool {
        self.takes("branch") || self.takes("depth") || !self.takes("n")
    }

    pub(super) fn check(&self) -> Result<()> {
        let name = self.name();
        ensure!(!name.trim().is_empty(), "a method needs a name");
        match self {
            Self::Files { pattern, .. } => {
                let marks = ["{mesh}", "{n}", "{seed}", "{effort}", "{branch}", "{depth}"];
                ensure!(
                    !fill(pattern, &marks.map(|mark| (mark, ""))).contains(['{', '}']),
                    "the path of `{name}` may hold only {} in braces: {pattern}",
                    marks.join(" ")
                );
            }
            Self::Command { arguments, .. } => {
                ensure!(
                    arguments.iter().skip(1).any(|word| word.contains("{mesh}")),
                    "the command of `{name}` needs a program, and {{mesh}} among its arguments"
                );
            }
            Self::Method(_) | Self::Packer(_) | Self::Function { .. } => {}
        }
        Ok(())
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entry").field(&self.name()).finish()
    }
}

/// Replaces placeholders in one pass, so that a value which looks like one stays as it is.
pub(super) fn fill(mut text: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    while let Some((before, _)) = text.split_once('{') {
        text = &text[before.len()..];
        let (mark, value) = values.iter().find(|(mark, _)| text.starts_with(mark)).unwrap_or(&("{", "{"));
        filled.extend([before, value]);
        text = &text[mark.len()..];
    }
    filled + text
}
