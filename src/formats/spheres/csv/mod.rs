//! Rows of `x,y,z,r`, as people and spreadsheets save them.

mod columns;
mod numbers;
mod totals;

use std::io::{self, Write};

use self::columns::Columns;
use self::numbers::{DecimalMark, is_number};
use super::finite_sphere;
use crate::formats::fault::{Fault, Parsed, quoted, refuse, require};
use crate::formats::table::DelimitedText;
use crate::{Place, Sphere, SphereTree};

/// A row that is not empty.
struct Record {
    line: usize,
    cells: Vec<String>,
}

impl Record {
    /// For `map_err`: names this row's line in a fault.
    fn blame(&self) -> impl Fn(Fault) -> Fault {
        |fault| fault.at(Place::Line(self.line))
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }

    fn filled(&self) -> impl Iterator<Item = (usize, &String)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// The first cell that is not empty.
    fn label(&self) -> &str {
        self.filled().next().map_or("", |(_, cell)| cell)
    }

    /// Whether this is a title, a note or a comment. A damaged row of numbers must not pass for one.
    fn is_remark(&self) -> bool {
        let first = self.label();
        let has_word = first.as_bytes().windows(3).any(|letters| letters.iter().all(u8::is_ascii_alphabetic));
        let is_prose = has_word || !first.contains(|c: char| c.is_ascii_digit());
        // A spreadsheet's `#N/A` or `#REF!` is no comment.
        let after_mark = first.strip_prefix('#').map(|rest| rest.chars().next().unwrap_or(' '));
        after_mark.is_some_and(|c| c == ' ' || c.is_lowercase())
            || (is_prose && !is_number(first) && self.filled().count() < 3)
    }
}

pub(super) fn read(text: &str, warnings: &mut Vec<String>) -> Parsed<SphereTree> {
    let text = DelimitedText::new(text, 4, is_number);
    let mut rows = Vec::new();
    text.for_each_row(|line, cells| {
        rows.push(Record { line, cells: cells.iter().map(|&cell| cell.to_owned()).collect() });
        Ok(())
    })?;
    let (columns, body) = find_columns(&rows)?;

    let mut table = Vec::new();
    for row in body.iter().filter(|row| !columns.is_header(&row.cells)) {
        if let Some(label) = row.cells.iter().find(|cell| !is_number(cell) && totals::is_summary_label(cell))
        {
            warnings.push(format!(
                "line {}: the row {} is left out, as a summary of other rows",
                row.line,
                quoted(label)
            ));
        } else if !row.is_remark() {
            table.push((row, columns.select(&row.cells).map_err(row.blame())?));
        }
    }
    let cells = table.iter().flat_map(|(row, cells)| cells.map(|cell| (row.line, cell)));
    let mark = DecimalMark::of(cells, text.delimiter)?;
    let sphere = |cells: [&str; 4]| {
        let [x, y, z, size] = cells.map(|cell| mark.parse(cell));
        let sphere = finite_sphere([x?, y?, z?, size? * columns.radius_factor])?;
        require!(sphere.radius >= 0.0, "the radius {} is negative", quoted(cells[3]));
        Ok(sphere)
    };
    let spheres = table.iter().map(|(row, cells)| sphere(*cells).map_err(row.blame()));
    let spheres: Vec<Sphere> = spheres.collect::<Parsed<_>>()?;
    let Some((last, _)) = table.last() else { refuse!("there are no spheres") };
    if totals::last_is_sum(&spheres) {
        warnings.push(format!(
            "line {}: the row that starts with {} is read as a sphere, but it holds the sums of the rows above: delete it if it is their total",
            last.line,
            quoted(last.label())
        ));
    }
    Ok(SphereTree::flat(spheres)?)
}

/// The columns, and the rows after the header if there is one.
fn find_columns(rows: &[Record]) -> Parsed<(Columns, &[Record])> {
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
