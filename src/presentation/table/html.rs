//! A table as HTML.

use std::io::{self, Write};

use super::{Cell, Table, visible};

impl Table {
    /// Writes the table and a paragraph of its notes.
    pub(crate) fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let class = |column: usize| if self.columns[column].is_text { r#" class="text""# } else { "" };
        write!(out, r#"<div class="wide"><table><thead><tr>"#)?;
        for (index, column) in self.columns.iter().enumerate() {
            let [label, unit] = [&column.label, &column.unit].map(|text| html_text(text));
            write!(out, "<th{}>{label}<br/><small>{unit}</small></th>", class(index))?;
        }
        writeln!(out, "</tr></thead>")?;
        for rows in &self.groups {
            writeln!(out, "<tbody>")?;
            for row in rows {
                let cells =
                    row.iter().enumerate().map(|(k, cell)| format!("<td{}>{}</td>", class(k), html(cell)));
                writeln!(out, "<tr>{}</tr>", String::from_iter(cells))?;
            }
            writeln!(out, "</tbody>")?;
        }
        let notes = self.notes_with("In brackets are", "In bold is").join(" ");
        writeln!(out, "</table></div>\n<p class=\"notes\">{}</p>", html_text(&notes))
    }
}

fn html(cell: &Cell) -> String {
    let text = if cell.is_best { format!("<b>{}</b>", html_text(&cell.text)) } else { html_text(&cell.text) };
    match &cell.interval {
        Some([low, high]) => format!("{text} <small>[{low}, {high}]</small>"),
        None => text,
    }
}

/// Escapes text for an element's content or a quoted attribute.
pub(crate) fn html_text(plain: &str) -> String {
    visible(plain).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
