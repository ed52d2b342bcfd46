//! Numbers with a decimal point or comma, and with their thousands grouped or not.

use crate::Place;
use crate::formats::fault::{Fault, Parsed, quoted, refuse};

/// What groups thousands in some locale, besides a point or a comma.
const GROUP_SEPARATORS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The decimal mark of a whole file.
#[derive(Clone, Copy)]
pub(super) struct DecimalMark(char);

const POINT: DecimalMark = DecimalMark('.');
const COMMA: DecimalMark = DecimalMark(',');

pub(super) fn is_number(cell: &str) -> bool {
    POINT.value(cell).or_else(|| COMMA.value(cell)).is_some()
}

impl DecimalMark {
    /// The mark of the first cell that only one mark can read. If there is none and `1,234` could
    /// be either, semicolons between the cells speak for a decimal comma, and nothing else is guessed.
    pub fn of<'a>(cells: impl Iterator<Item = (usize, &'a str)>, delimiter: u8) -> Parsed<Self> {
        let (mut with_comma, mut with_point) = (None, false);
        for (line, cell) in cells {
            match (POINT.value(cell), COMMA.value(cell)) {
                (Some(_), None) => return Ok(POINT),
                (None, Some(_)) => return Ok(COMMA),
                (Some(_), Some(_)) if cell.contains(',') => with_comma = with_comma.or(Some((line, cell))),
                _ => with_point |= cell.contains('.'),
            }
        }
        match with_comma {
            None => Ok(POINT),
            Some(_) if delimiter == b';' && !with_point => Ok(COMMA),
            Some((line, cell)) => {
                let cell = quoted(cell);
                let cause =
                    format!("the comma in {cell} could mark decimals or thousands: write it without one");
                Err(Fault::new(cause).at(Place::Line(line)))
            }
        }
    }

    pub fn parse(self, cell: &str) -> Parsed<f64> {
        match self.value(cell) {
            Some(value) => Ok(value),
            None if is_number(cell) => {
                refuse!("{} does not have the decimal mark `{}` of the other numbers", quoted(cell), self.0)
            }
            None => refuse!("expected a number, found {}", quoted(cell)),
        }
    }

    fn value(self, cell: &str) -> Option<f64> {
        let (sign, digits) = match cell.strip_prefix('-') {
            Some(digits) => ("-", digits),
            None => ("", cell.strip_prefix('+').unwrap_or(cell)),
        };
        let is_separator = |c: char| c != self.0 && (c == '.' || c == ',' || GROUP_SEPARATORS.contains(&c));
        let (whole, fraction) = digits.split_once(self.0).unwrap_or((digits, ""));
        if let Some((first, rest)) = whole.split_once(is_separator) {
            let is_group = |group: &str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
            if !(1..=3).contains(&first.len())
                || first.starts_with('0')
                || !rest.split(is_separator).all(is_group)
            {
                return None;
            }
        }
        let point = if whole.len() < digits.len() { "." } else { "" };
        [sign, &whole.replace(is_separator, ""), point, fraction].concat().parse().ok()
    }
}
