//! Sets of vertices as a flag names them.

use std::path::Path;

use osculate::formats::{decode_text, read_obj_groups};

use crate::failure::{Failure, Result};

/// The vertices that a list names, among the cloth's `count`. Its items are separated by commas. Each is an index, a
/// range such as `10-19`, `@` and a text file of those, or a group of the `template`.
pub fn vertices(list: &str, count: usize, template: Option<&Path>) -> Result<Vec<u32>> {
    let mut selected = Vec::new();
    for item in list.split(',').map(str::trim) {
        if let Some(path) = item.strip_prefix('@') {
            let blame = |cause: String| Failure::Input(format!("{path}: {cause}"));
            let bytes = std::fs::read(path).map_err(|error| blame(error.to_string()))?;
            let text = decode_text(&bytes);
            let lines = text.lines().filter_map(|line| line.split('#').next());
            for word in
                lines.flat_map(|line| line.split([',', ' ', '\t', '\r'])).filter(|word| !word.is_empty())
            {
                let ends = range(word)
                    .ok_or_else(|| blame(format!("`{word:.40}` is not a vertex's index or a range")))?;
                selected.extend(checked(ends, count).map_err(blame)?);
            }
        } else if let Some(ends) = range(item) {
            selected.extend(checked(ends, count).map_err(Failure::Call)?);
        } else {
            selected.extend(group(item, template)?);
        }
    }
    match selected.is_empty() {
        true => Err(Failure::Input(format!("{list} names no vertex"))),
        false => Ok(selected),
    }
}

/// The first and the last index. NumPy writes an index as a float by default.
fn range(word: &str) -> Option<[usize; 2]> {
    let index = |text: &str| text.parse().ok().filter(|value: &f64| *value >= 0.0 && value.fract() == 0.0);
    let ends = index(word).map(|only| [only; 2]).or_else(|| {
        let (first, last) = word.split_once('-')?;
        Some([index(first)?, index(last)?])
    });
    ends.map(|ends| ends.map(|end| end as usize))
}

fn checked(
    [first, last]: [usize; 2],
    count: usize,
) -> std::result::Result<impl Iterator<Item = u32>, String> {
    if first > last {
        return Err(format!("the range {first}-{last} runs backwards"));
    }
    if last >= count {
        return Err(format!("there is no vertex {last} among the cloth's {count}, counted from 0"));
    }
    Ok(first as u32..=last as u32)
}

fn group(name: &str, template: Option<&Path>) -> Result<Vec<u32>> {
    let Some(path) = template else {
        return Err(Failure::Call(format!(
            "`{name}` is not an index or a range, and only an OBJ file has groups"
        )));
    };
    let mut groups = read_obj_groups(path)?;
    groups.remove(name).ok_or_else(|| {
        let known = Vec::from_iter(groups.keys().map(|name| format!("`{name}`"))).join(", ");
        let known = if known.is_empty() { "none".into() } else { known };
        Failure::Call(format!(
            "{} has no faces in a group, object or material `{name}`: it has {known:.500}",
            path.display()
        ))
    })
}
