//! Rows of any flat struct, as CSV with every digit and as columns for people to read.

use std::fmt;

use osculate::presentation::{self, Column, number};
use serde::Serialize;

use crate::{Result, Unfit};

/// The headings, then the rows.
pub(crate) struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(rows: &[impl Serialize]) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter().try_for_each(|row| writer.serialize(row))?;
        let text = writer.into_inner().map_err(|error| error.into_error())?;
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&text[..]);
        Ok(Self(reader.into_deserialize().collect::<csv::Result<_>>()?))
    }

    /// Adds the column `error`, and a row for each unfit mesh with its name under `heading`.
    pub fn with_unfit(Self(mut rows): Self, heading: &str, unfit: &Unfit) -> Self {
        let mut headings = if rows.is_empty() { Vec::new() } else { rows.remove(0) };
        headings.extend((!headings.iter().any(|known| known == heading)).then(|| heading.into()));
        headings.push("error".into());
        rows.iter_mut().for_each(|row| row.resize(headings.len(), String::new()));
        rows.extend(unfit.0.iter().map(|[name, reason]| {
            let cell = |column: &String| match &column[..] {
                "error" => reason.clone(),
                column if column == heading => name.clone(),
                _ => String::new(),
            };
            headings.iter().map(cell).collect()
        }));
        rows.insert(0, headings);
        Self(rows)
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
    match cell.parse() {
        Ok(value) if cell.contains(['.', 'e']) => number(value, 4),
        _ if cell.is_empty() => "-".into(),
        _ => cell.into(),
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((headings, rows)) = self.0.split_first() else { return Ok(()) };
        let columns = headings.iter().map(|heading| Column::new(heading)).collect();
        presentation::Table::new(columns, rows.iter().map(|row| row.iter().map(|cell| short(cell)).collect()))
            .fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_keeps_digits_and_text_and_the_screen_rounds() {
        #[derive(Serialize)]
        struct Row {
            mesh: &'static str,
            size: Option<f64>,
        }
        let table =
            Table::new(&[Row { mesh: "=cmd()", size: Some(-1.234567) }, Row { mesh: "b", size: None }])
                .unwrap();
        assert_eq!(table.to_string(), "    mesh    size\n  =cmd()  -1.235\n       b       -\n");
        let table = Table::with_unfit(table, "mesh", &Unfit(vec![["c".into(), "flat".into()]]));
        assert_eq!(table.to_csv().unwrap(), b"mesh,size,error\n'=cmd(),-1.234567,\nb,,\nc,,flat\n");
    }
}
