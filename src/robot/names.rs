//! Names that users type.

use crate::{Error, Result};

/// The index of `name` among the `known` names of a `kind` of thing.
pub(super) fn find<'a>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize> {
    known.clone().position(|other| other == name).ok_or_else(|| Error::Invalid(unknown(kind, name, known)))
}

/// Says that there is no such name, and which is nearest.
pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed = name.to_lowercase();
    // People leave out a robot's prefix, which costs many edits.
    let distance = |other: &&str| {
        let other = other.to_lowercase();
        let edits = strsim::damerau_levenshtein(&typed, &other);
        (if other.contains(&typed) { edits.min(1) } else { edits }, edits)
    };
    let nearest = known.min_by_key(distance).map(|other| format!("; the nearest is `{other}`"));
    format!("the robot has no {kind} `{name}`{}", nearest.unwrap_or_default())
}

/// The first few of `names`, for a message; `None` if there are none.
pub(super) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = Vec::from_iter(names.by_ref().take(5).map(|name| format!("`{name}`"))).join(", ");
    match names.count() {
        0 => (!first.is_empty()).then_some(first),
        more => Some(format!("{first} and {more} more")),
    }
}

/// Says in an error which link it is about.
pub(super) fn of_link(name: &str, error: Error) -> Error {
    match error {
        Error::Invalid(cause) => Error::Invalid(format!("link `{name}`: {cause}")),
        other => other,
    }
}
