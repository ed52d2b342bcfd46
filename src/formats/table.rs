//! Rows of cells in delimited text, as people and spreadsheets save it.

use super::fault::Fault;
use crate::Place;

/// On a tie the later wins: a comma may be a decimal mark, and a space may be padding.
const DELIMITERS: [u8; 5] = *b" ,|\t;";
/// The number of rows that decide the delimiter.
const SAMPLE_ROWS: usize = 100;

/// A row that is not empty.
pub(super) struct Record {
    pub line: usize,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
}

impl Record {
    /// For `map_err`: names this row's line in a fault.
    pub fn blame(&self) -> impl Fn(Fault) -> Fault {
        |fault| fault.at(Place::Line(self.line))
    }
}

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
            split(&text, delimiter).take(SAMPLE_ROWS).fold(
                (0, 0, 0),
                |(numeric, wide, total), Record { cells, .. }| {
                    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
                    (
                        numeric + usize::from(numbers >= width),
                        wide + usize::from(cells.len() >= width),
                        total + numbers,
                    )
                },
            )
        };
        let delimiter = DELIMITERS.into_iter().max_by_key(score).unwrap_or(b',');
        Self { text, delimiter }
    }

    pub fn records(&self) -> impl Iterator<Item = Record> {
        split(&self.text, self.delimiter)
    }
}

fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter);
    // Reading valid text from memory, with rows of any length, cannot fail.
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    records.filter_map(move |record| {
        // A record's position lies before the blank lines that were skipped to reach it.
        let position = record.position()?;
        let skipped = text.as_bytes()[position.byte() as usize..].iter().take_while(|&&b| b == b'\n').count();
        let cells = record.iter().map(|cell| cell.trim().trim_matches(['"', '\'']).trim().to_owned());
        let mut cells: Vec<String> = cells.filter(|cell| delimiter != b' ' || !cell.is_empty()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Record { line: position.line() as usize + skipped, cells })
    })
}
