//! Rows of `x,y,z,r`, as people and spreadsheets save them.

mod columns;
mod numbers;

use std::io::{self, Write};

use self::columns::Columns;
use self::numbers::{DecimalMark, is_number};
use super::finite_sphere;
use crate::formats::fault::{Fault, Parsed, quoted, refuse, require};
use crate::{Place, Sphere, SphereTree};

/// On a tie the later wins: a comma may be a decimal mark, and a space may be padding.
const DELIMITERS: [u8; 5] = *b" ,|\t;";
/// Rows that decide the delimiter.
const SAMPLE_ROWS: usize = 100;

struct Row {
    line: usize,
    /// Trimmed, and without the empty ones at the end.
    cells: Vec<String>,
}

impl Row {
    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }

    fn filled(&self) -> impl Iterator<Item = (usize, &String)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether this is a title, a note or a comment. A damaged row of numbers must not pass for one.
    fn is_remark(&self) -> bool {
        let Some((_, first)) = self.filled().next() else { return true };
        let has_word = first.as_bytes().windows(3).any(|letters| letters.iter().all(u8::is_ascii_alphabetic));
        let is_prose = has_word || !first.contains(|c: char| c.is_ascii_digit());
        // A spreadsheet's `#N/A` or `#REF!` is no comment.
        let after_mark = first.strip_prefix('#').map(|rest| rest.chars().next().unwrap_or(' '));
        after_mark.is_some_and(|c| c == ' ' || c.is_lowercase())
            || (is_prose && !is_number(first) && self.filled().count() < 3)
    }

    fn blame(&self) -> impl Fn(Fault) -> Fault {
        |fault| fault.at(Place::Line(self.line))
    }
}

/// The rows that are not empty. Lines must end in LF.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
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
        Some(Row { line: position.line() as usize + skipped, cells })
    })
}

/// The delimiter that gives the most rows of four numbers, or failing that of four cells.
fn delimiter(text: &str) -> u8 {
    let score = |&delimiter: &u8| {
        rows(text, delimiter).take(SAMPLE_ROWS).fold((0, 0), |(numeric, wide), row| {
            (numeric + usize::from(row.numbers() >= 4), wide + usize::from(row.cells.len() >= 4))
        })
    };
    DELIMITERS.into_iter().max_by_key(score).unwrap_or(b',')
}

pub(super) fn read(text: &str) -> Parsed<SphereTree> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let delimiter = delimiter(&text);
    let rows: Vec<Row> = rows(&text, delimiter).collect();
    let (columns, body) = find_columns(&rows)?;

    let mut table = Vec::new();
    for row in body.iter().filter(|row| !row.is_remark() && !columns.is_header(&row.cells)) {
        table.push((row, columns.select(&row.cells).map_err(row.blame())?));
    }
    let cells = table.iter().flat_map(|(row, cells)| cells.map(|cell| (row.line, cell)));
    let mark = DecimalMark::of(cells, delimiter)?;
    let sphere = |cells: [&str; 4]| {
        let [x, y, z, size] = cells.map(|cell| mark.parse(cell));
        let sphere = finite_sphere([x?, y?, z?, size? * columns.radius_factor])?;
        require!(sphere.radius >= 0.0, "the radius {} is negative", quoted(cells[3]));
        Ok(sphere)
    };
    let spheres = table.iter().map(|(row, cells)| sphere(*cells).map_err(row.blame()));
    let spheres: Vec<Sphere> = spheres.collect::<Parsed<_>>()?;
    require!(!spheres.is_empty(), "there are no spheres");
    Ok(SphereTree::flat(spheres)?)
}

/// The columns, and the rows after the header if there is one.
fn find_columns(rows: &[Row]) -> Parsed<(Columns, &[Row])> {
    for (index, row) in rows.iter().enumerate().take_while(|(_, row)| row.numbers() < 4 || row.is_remark()) {
        // In NumPy's `# x y z r` the mark heads no column; in `#,x,y,z,r` it heads the row numbers.
        let is_marked =
            row.cells[0] == "#" && rows.get(index + 1).is_some_and(|r| r.cells.len() < row.cells.len());
        if let Some(columns) =
            Columns::from_header(&row.cells[usize::from(is_marked)..]).map_err(row.blame())?
        {
            let units =
                rows.get(index + 1).map(|row| columns.is_row_of_units(&row.cells).map_err(row.blame()));
            let body = index + 1 + usize::from(units.transpose()? == Some(true));
            return Ok((columns, &rows[body..]));
        }
    }
    let Some(first) = rows.iter().find(|row| !row.is_remark()) else {
        refuse!("there are no rows of x, y, z, r")
    };
    let filled: Vec<usize> = first.filled().map(|(column, _)| column).collect();
    let cause = match filled[..] {
        _ if first.numbers() == 0 => "the header must name the columns x, y, z and r (or radius)".to_owned(),
        [x, y, z, r] => return Ok((Columns::unnamed([x, y, z, r]), rows)),
        _ => format!("the row has {} values: give four, or a header that names x, y, z and r", filled.len()),
    };
    Err(first.blame()(Fault::new(cause)))
}

pub(super) fn write(out: &mut dyn Write, spheres: &[Sphere]) -> io::Result<()> {
    writeln!(out, "x,y,z,r")?;
    spheres.iter().try_for_each(|&sphere| {
        let [x, y, z, radius] = sphere.into();
        writeln!(out, "{x:?},{y:?},{z:?},{radius:?}")
    })
}
