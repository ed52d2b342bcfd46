//! Rows of cells in delimited text, as people and spreadsheets save it.

use super::fault::Parsed;
use crate::Place;

/// On a tie the later wins: a comma may be a decimal mark, and a space may be padding.
const DELIMITERS: [u8; 5] = *b" ,|\t;";
/// The number of rows that decide the delimiter.
const SAMPLE_ROWS: usize = 100;

pub(super) struct DelimitedText {
    /// Its lines end in LF, which is all that `csv` counts, and its minus signs are ASCII.
    text: String,
    pub delimiter: u8,
}

impl DelimitedText {
    /// Takes the delimiter that gives the most rows of at least `width` numbers, or failing that of
    /// `width` cells, or failing that the most numbers.
    pub fn new(text: &str, width: usize, is_number: fn(&str) -> bool) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('−', "-");
        let score = |&delimiter: &u8| {
            let (mut numeric, mut wide, mut total) = (0, 0, 0);
            let count = |_, cells: &[&str]| {
                let numbers = cells.iter().filter(|cell| is_number(cell)).count();
                numeric += usize::from(numbers >= width);
                wide += usize::from(cells.len() >= width);
                total += numbers;
                Ok(())
            };
            split(&text, delimiter, SAMPLE_ROWS, count).ok().map(|()| (numeric, wide, total))
        };
        let delimiter = DELIMITERS.into_iter().max_by_key(score).unwrap_or(b',');
        Self { text, delimiter }
    }

    /// Calls `visit` with the line and the cells of each row that is not empty. The cells are trimmed, and
    /// lack the empty ones at the end. A fault is given the row's line.
    pub fn for_each_row(&self, visit: impl FnMut(usize, &[&str]) -> Parsed<()>) -> Parsed<()> {
        split(&self.text, self.delimiter, usize::MAX, visit)
    }
}

/// Visits the first `rows` rows that are not empty.
fn split(
    text: &str,
    delimiter: u8,
    mut rows: usize,
    mut visit: impl FnMut(usize, &[&str]) -> Parsed<()>,
) -> Parsed<()> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    // Reading valid text from memory, with rows of any length, cannot fail.
    while rows > 0
        && let Ok(true) = reader.read_record(&mut record)
        && let Some(position) = record.position()
    {
        let is_padding = |c: char| c.is_whitespace() || c == '"' || c == '\'';
        let mut cells = Vec::from_iter(record.iter().map(|cell| cell.trim_matches(is_padding)));
        cells.retain(|cell| delimiter != b' ' || !cell.is_empty());
        let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()) else { continue };
        // A record's position lies before the blank lines that were skipped to reach it.
        let skipped = text.as_bytes()[position.byte() as usize..].iter().take_while(|&&b| b == b'\n').count();
        let line = position.line() as usize + skipped;
        visit(line, &cells[..=last]).map_err(|fault| fault.at(Place::Line(line)))?;
        rows -= 1;
    }
    Ok(())
}
