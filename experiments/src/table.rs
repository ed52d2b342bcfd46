//! Rows of any flat struct, as CSV with every digit and as columns for people to read.

use std::fmt;

use serde::Serialize;

use crate::Result;

/// The headings, then the rows.
pub(crate) struct Table(Vec<csv::StringRecord>);

impl Table {
    pub fn new(rows: &[impl Serialize]) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter().try_for_each(|row| writer.serialize(row))?;
        let text = writer.into_inner().map_err(|error| error.into_error())?;
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&text[..]);
        Ok(Self(reader.into_records().collect::<csv::Result<_>>()?))
    }

    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.0 {
            writer.write_record(
                row.iter().map(|cell| osculate::formats::spreadsheet_text(cell).into_owned()),
            )?;
        }
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }
}

/// A fraction to four digits; anything else as it is.
fn short(cell: &str) -> String {
    match cell.parse::<f64>() {
        Ok(0.0) => "0".into(),
        Ok(value) if cell.contains(['.', 'e']) && (1e-3..1e6).contains(&value.abs()) => {
            format!("{value:.0$}", (3.0 - value.abs().log10().floor()).max(0.0) as usize)
        }
        Ok(value) if cell.contains(['.', 'e']) => format!("{value:.2e}"),
        _ if cell.is_empty() => "-".into(),
        _ => cell.replace(char::is_control, "?"),
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<Vec<String>> = self.0.iter().map(|row| row.iter().map(short).collect()).collect();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        for row in &rows {
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, "  {cell:>width$}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_keeps_digits_and_text_and_the_screen_rounds() {
        #[derive(Serialize)]
        struct Row(&'static str, f64, Option<u32>);
        let table = Table::new(&[Row("=cmd()", -1.234567, None)]).unwrap();
        assert_eq!(table.to_csv().unwrap(), b"'=cmd(),-1.234567,\n");
        assert_eq!(table.to_string(), "  =cmd()  -1.235  -\n");
    }
}
