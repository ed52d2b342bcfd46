//! The query files of the public benchmark for linear tests (Wang et al. 2021).

use std::path::Path;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};

use super::fault::{Fault, Parsed, quoted, refuse, require};
use super::input::read_text;
use super::table::DelimitedText;
use crate::{Place, Point, Result};

const FIELDS: [&str; 6] = ["xn", "xd", "yn", "yd", "zn", "zd"];

/// Any `f64` is a ratio of whole numbers with 324 digits at most.
const MAX_DIGITS: usize = 2000;

/// Four corners that move on straight lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinearQuery {
    /// The corners at time 0.
    pub start: [Point; 4],
    /// The corners at time 1.
    pub end: [Point; 4],
    /// Whether the features touch, if the file says.
    pub label: Option<bool>,
}

/// Reads queries of eight rows each: four corners at time 0, then at time 1. A row is
/// `xn,xd,yn,yd,zn,zd` and may end in the true answer. Each ratio becomes the nearest `f64`.
pub fn read_queries(path: impl AsRef<Path>) -> Result<Vec<LinearQuery>> {
    let path = path.as_ref();
    let table = read_text(path).map(|text| DelimitedText::new(&text, FIELDS.len(), starts_like_number));
    table.and_then(|table| read_rows(&table)).map_err(|fault| fault.in_file(path))
}

fn read_rows(table: &DelimitedText) -> Parsed<Vec<LinearQuery>> {
    let (mut queries, mut corners, mut first_label, mut line) = (Vec::new(), Vec::new(), None, 0);
    table.for_each_row(|row_line, cells| {
        let cells = &cells[cells.iter().take_while(|cell| cell.is_empty()).count()..];
        if is_remark(cells) {
            return Ok(());
        }
        let (corner, label) = read_row(cells)?;
        if corners.is_empty() {
            first_label = label;
        }
        require!(
            label == first_label,
            "the true answer is not that of the query's first row: is it blank, or is a row missing?"
        );
        corners.push(corner);
        if let [a, b, c, d, e, f, g, h] = corners[..] {
            queries.push(LinearQuery { start: [a, b, c, d], end: [e, f, g, h], label });
            corners.clear();
        }
        line = row_line;
        Ok(())
    })?;
    if !corners.is_empty() {
        let cause = format!("the last query has {} of its 8 rows: the file is cut off", corners.len());
        return Err(Fault::new(cause).at(Place::Line(line)));
    }
    require!(!queries.is_empty(), "there are no rows of {}", FIELDS.join(","));
    Ok(queries)
}

/// A corner, and the true answer if the row gives it.
fn read_row(cells: &[&str]) -> Parsed<(Point, Option<bool>)> {
    require!(
        matches!(cells.len(), 6 | 7),
        "the row has {} fields: expected {}, and perhaps the true answer",
        cells.len(),
        FIELDS.join(",")
    );
    let [x, y, z] = [0, 2, 4].map(|column| ratio(cells, column));
    Ok((Point::new(x?, y?, z?), cells.get(6).map(|cell| label(cell)).transpose()?))
}

fn starts_like_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

/// Whether a row is a title, a header or a comment. A damaged row of numbers must not pass for one.
fn is_remark(cells: &[&str]) -> bool {
    let Some(first) = cells.first() else { return true };
    *first == "#"
        || first.starts_with("# ")
        || !starts_like_number(first) && cells.iter().filter(|cell| starts_like_number(cell)).count() < 3
}

/// Also takes `3.0` and `3e+00`, but not `2.25E+15`, to which a spreadsheet rounds a long number.
fn whole_number(cell: &str) -> Option<IBig> {
    if cell.len() > MAX_DIGITS || cell.contains('_') {
        return None;
    }
    cell.parse().ok().or_else(|| {
        let value: f64 = cell.parse().ok().filter(|value: &f64| value.fract() == 0.0)?;
        let digits = cell.split(['e', 'E']).next()?.bytes().filter(u8::is_ascii_digit).count();
        (value.abs() < 1e11 || digits >= 17).then(|| IBig::try_from(value).ok())?
    })
}

fn ratio(cells: &[&str], column: usize) -> Parsed<f64> {
    let [numerator, denominator] = [column, column + 1].map(|k| match whole_number(cells[k]) {
        Some(number) => Ok(number),
        None => refuse!("{} must be a whole number in plain digits, not {}", FIELDS[k], quoted(cells[k])),
    });
    let (numerator, denominator) = (numerator?, denominator?);
    require!(!denominator.is_zero(), "{} is 0", FIELDS[column + 1]);
    let sign = if numerator.is_zero() || numerator.sign() == denominator.sign() { 1.0 } else { -1.0 };
    let (numerator, denominator) = (numerator.unsigned_abs(), denominator.unsigned_abs());
    // The quotient is taken to 62 or 63 bits, and its last is set if there is a remainder. With that sticky
    // bit it rounds to the same `f64` as the exact ratio.
    let shift = 62 + denominator.bit_len() as isize - numerator.bit_len() as isize;
    let (quotient, rest) =
        (numerator << shift.max(0) as usize).div_rem(denominator << (-shift).max(0) as usize);
    let bits = u64::try_from(quotient).unwrap_or(u64::MAX) | u64::from(!rest.is_zero());
    let value = sign * libm::scalbn(bits as f64, -shift as i32);
    require!(
        value.is_finite(),
        "{} / {} is too large for a 64-bit float",
        FIELDS[column],
        FIELDS[column + 1]
    );
    Ok(value)
}

fn label(cell: &str) -> Parsed<bool> {
    match cell.to_ascii_lowercase().as_str() {
        "1" | "1.0" | "true" => Ok(true),
        "0" | "0.0" | "false" => Ok(false),
        _ => refuse!("the true answer must be 0 or 1, not {}", quoted(cell)),
    }
}
