//! Which columns hold the centre and the radius.

use crate::formats::fault::{Parsed, quoted, refuse, require};

const NAMES: [&str; 4] = ["x", "y", "z", "r"];
/// Words that may stand before or after `x`, `y` and `z`.
const CENTER_WORDS: [&str; 8] = ["", "c", "p", "center", "centre", "pos", "position", "origin"];
/// By preference: beside `radius`, an `r` is a colour.
const SIZE_WORDS: [&str; 5] = ["radius", "radii", "rad", "diameter", "r"];
const UNITS: [&str; 12] = ["", "-", "m", "cm", "mm", "µm", "um", "in", "inch", "ft", "meters", "metres"];

pub(super) struct Columns {
    indices: [usize; 4],
    /// How many cells a row may have.
    width: usize,
    /// The header's cells, or none.
    header: Vec<String>,
    /// A half, if the column holds diameters.
    pub radius_factor: f64,
}

/// A heading's letters and digits in lower case, and the unit in brackets after them.
fn name_and_unit(heading: &str) -> (String, &str) {
    let (name, unit) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    let name = name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    (name, unit.trim_end_matches([')', ']']).trim())
}

fn check_units(units: [&str; 4]) -> Parsed<()> {
    let stated: Vec<&str> = units.into_iter().filter(|unit| !matches!(*unit, "" | "-")).collect();
    match stated.iter().find(|unit| !unit.eq_ignore_ascii_case(stated[0])) {
        Some(other) => {
            refuse!("the columns have different units, {} and {}", quoted(stated[0]), quoted(other))
        }
        None => Ok(()),
    }
}

impl Columns {
    pub fn unnamed(indices: [usize; 4]) -> Self {
        Self { indices, width: indices[3] + 1, header: Vec::new(), radius_factor: 1.0 }
    }

    /// The columns that `cells` names, or nothing if it is not a header.
    pub fn from_header(cells: &[String]) -> Parsed<Option<Self>> {
        let (names, units): (Vec<String>, Vec<&str>) = cells.iter().map(|cell| name_and_unit(cell)).unzip();
        let size_word = SIZE_WORDS.into_iter().find(|word| names.iter().any(|name| name == word));
        let matches = |k: usize, name: &str| match k {
            3 => Some(name) == size_word,
            _ => [name.strip_prefix(NAMES[k]), name.strip_suffix(NAMES[k])]
                .iter()
                .any(|word| word.is_some_and(|word| CENTER_WORDS.contains(&word))),
        };
        let found: [Vec<usize>; 4] =
            std::array::from_fn(|k| (0..names.len()).filter(|&column| matches(k, &names[column])).collect());
        if found.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        if let Some(k) = found.iter().position(|columns| columns.len() > 1) {
            refuse!("more than one column could be {}", NAMES[k]);
        }
        let indices = found.map(|columns| columns[0]);
        check_units(indices.map(|column| units[column]))?;
        let radius_factor = if size_word == Some("diameter") { 0.5 } else { 1.0 };
        Ok(Some(Self { indices, width: cells.len(), header: cells.to_vec(), radius_factor }))
    }

    /// Whether `cells` gives the columns' units, which must then agree.
    pub fn is_row_of_units(&self, cells: &[String]) -> Parsed<bool> {
        let units =
            self.indices.map(|c| cells.get(c).map_or("", |cell| cell.trim_matches(['(', ')', '[', ']'])));
        if !units.iter().all(|unit| UNITS.contains(&unit.to_lowercase().as_str())) {
            return Ok(false);
        }
        check_units(units).map(|()| true)
    }

    /// Whether `cells` repeats the header, as where two files were joined.
    pub fn is_header(&self, cells: &[String]) -> bool {
        self.header == cells
    }

    /// The cells of x, y, z and r.
    pub fn select<'a>(&self, cells: &'a [String]) -> Parsed<[&'a str; 4]> {
        // Unquoted decimal commas would shift every later column.
        require!(
            cells.len() <= self.width,
            "the row has {} cells, where {} are expected",
            cells.len(),
            self.width
        );
        let selected = self.indices.map(|column| cells.get(column).map_or("", String::as_str));
        if let Some(k) = selected.iter().position(|cell| cell.is_empty()) {
            refuse!("the row has no value for {}", NAMES[k]);
        }
        Ok(selected)
    }
}
