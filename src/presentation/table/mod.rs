//! A table that is written for the terminal, LaTeX and HTML alike.

mod html;
mod latex;

use std::fmt;

pub(crate) use html::html_text;

use super::visible;

/// Rows of cells under headings, with notes below. It displays as aligned columns of text.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The headings.
    pub columns: Vec<Column>,
    /// The rows, in groups that a document parts by rules.
    pub groups: Vec<Vec<Vec<Cell>>>,
    /// Sentences that explain it.
    pub notes: Vec<String>,
    /// What the best cells are the best of. It follows the notes, behind the mark that the medium gives them.
    pub best: String,
}

/// The head of a column.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// Its name.
    pub label: String,
    /// Its unit, which may be empty.
    pub unit: String,
    /// Whether it holds words, which are set to the left, and not numbers.
    pub is_text: bool,
}

/// One entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// A number or a name. An empty one is left blank.
    pub text: String,
    /// The ends of its 95% interval.
    pub interval: Option<[String; 2]>,
    /// Whether it is marked as the best.
    pub is_best: bool,
}

impl Column {
    /// For numbers with no unit.
    pub fn new(label: &str) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// For words.
    pub fn text(label: &str) -> Self {
        Self { is_text: true, ..Self::new(label) }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Table {
    /// One group of rows, with no notes.
    pub fn new(columns: Vec<Column>, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let rows = rows.into_iter().map(|row| row.into_iter().map(Cell::from).collect());
        Self { columns, groups: vec![rows.collect()], ..Self::default() }
    }

    fn rows(&self) -> impl Iterator<Item = &Vec<Cell>> + Clone {
        self.groups.iter().flatten()
    }

    /// The notes, and then what the marks mean. `intervals` and `best` say how the medium shows those.
    fn notes_with(&self, intervals: &str, best: &str) -> Vec<String> {
        let any = |test: fn(&Cell) -> bool| self.rows().flatten().any(test);
        let marks = [
            any(|cell| cell.interval.is_some())
                .then(|| format!("{intervals} the ends of 95% bootstrap intervals.")),
            any(|cell| cell.is_best).then(|| format!("{best} {}.", self.best)),
        ];
        self.notes.iter().cloned().chain(marks.into_iter().flatten()).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell_text = |cell: &Cell| {
            let interval = cell.interval.as_ref().map(|[low, high]| format!(" [{low}, {high}]"));
            let mark = if cell.is_best { "*" } else { "" };
            visible(&format!("{mark}{}{}", cell.text, interval.unwrap_or_default()))
        };
        let mut lines = vec![Vec::from_iter(self.columns.iter().map(|column| column.label.clone()))];
        if self.columns.iter().any(|column| !column.unit.is_empty()) {
            lines.push(self.columns.iter().map(|column| column.unit.clone()).collect());
        }
        lines.extend(self.rows().map(|row| row.iter().map(cell_text).collect()));
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths = Vec::from_iter((0..self.columns.len()).map(width));
        for line in &lines {
            let padded = line.iter().zip(&self.columns).zip(&widths).map(|((text, column), &width)| {
                if column.is_text { format!("  {text:width$}") } else { format!("  {text:>width$}") }
            });
            writeln!(f, "{}", String::from_iter(padded).trim_end())?;
        }
        let notes = self.notes_with("In brackets are", "* marks");
        if notes.is_empty() { Ok(()) } else { writeln!(f, "\n{}", visible_lines(&notes)) }
    }
}

fn visible_lines(notes: &[String]) -> String {
    Vec::from_iter(notes.iter().map(|note| visible(note))).join("\n")
}
