//! The report as one page, which has no script and refers to no other file.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::table::{HEADINGS, cells, error_line, number, percent, visible};
use super::{Pictures, Report};
use crate::compare::{JobOptions, Row};

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'"/>
<title>Sphere packings compared</title>"#;

const ROW_HEADINGS: [&str; 11] = [
    "method",
    "budget",
    "seed",
    "spheres",
    "covers",
    "waste",
    "before growing",
    "uncovered %",
    "gap %",
    "protrusion %",
    "CPU s",
];

pub(super) fn write(
    out: &mut dyn Write,
    report: &Report,
    plots: &[String],
    pictures: &Pictures,
) -> io::Result<()> {
    writeln!(out, "{HEAD}\n<style>\n{}</style>\n</head>\n<body>", include_str!("style.css"))?;
    writeln!(out, "<h1>Sphere packings compared</h1>")?;
    write_summary(out, report)?;
    writeln!(out, r#"<div class="plots">"#)?;
    for svg in plots {
        write_image(out, "svg+xml", svg.as_bytes(), "A plot of the summary's waste")?;
    }
    writeln!(out, "</div>")?;
    let errors = report.errors();
    if !errors.is_empty() {
        writeln!(out, "<h2>Failures</h2>\n<ul>")?;
        errors.iter().try_for_each(|error| writeln!(out, "<li>{}</li>", text(&error_line(error))))?;
        writeln!(out, "</ul>")?;
    }
    write!(out, "<h2>Meshes</h2>\n<p class=\"notes\">{}", text(&pictures.caption))?;
    write!(out, "<br/>")?;
    for (label, [r, g, b]) in &pictures.legend {
        write!(
            out,
            r#" <span class="key"><span style="background: rgb({r}, {g}, {b})"></span>{}</span>"#,
            text(label)
        )?;
    }
    writeln!(out, "</p>")?;
    for rows in report.rows.chunk_by(|a, b| a.mesh == b.mesh) {
        write_mesh(out, rows, report.common_meshes.contains(&rows[0].mesh), pictures)?;
    }
    let JobOptions { scale, effort, precision, time_limit, .. } = report.options;
    writeln!(
        out,
        "<hr/>\n<p class=\"notes\">Osculate {}; effort {effort}, precision {precision}, scale {scale}, \
         time limit {time_limit} s.</p>\n</body>\n</html>",
        env!("CARGO_PKG_VERSION")
    )
}

fn write_summary(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    open_table(out, &HEADINGS)?;
    for budget in report.summaries.chunk_by(|a, b| a.budget == b.budget) {
        let fair =
            budget.iter().filter(|own| own.covering == own.runs && own.most_spheres <= Some(own.budget));
        let least = fair.clone().filter_map(|summary| summary.waste).reduce(f64::min);
        writeln!(out, "<tbody>")?;
        for summary in budget {
            let is_best = least.is_some() && summary.waste == least && fair.clone().any(|own| own == summary);
            write_line(out, &cells(summary), is_best)?;
        }
        writeln!(out, "</tbody>")?;
    }
    writeln!(out, "</table></div>\n<p class=\"notes\">")?;
    report.notes().iter().try_for_each(|note| writeln!(out, "{}<br/>", text(note)))?;
    writeln!(out, "In bold: the least waste among those that always cover within the budget.</p>")
}

fn write_mesh(out: &mut dyn Write, rows: &[Row], is_common: bool, pictures: &Pictures) -> io::Result<()> {
    let remark = if is_common { "" } else { " <small>(not in the summary)</small>" };
    writeln!(out, "<h3>{}{remark}</h3>", text(&rows[0].mesh))?;
    let budgets = || rows.chunk_by(|a, b| a.budget == b.budget);
    let pictured = |row: &Row| pictures.png.get(&row.key);
    for budget in budgets().filter(|rows| rows.iter().any(|row| pictured(row).is_some())) {
        writeln!(out, r#"<div class="gallery">"#)?;
        for (row, png) in budget.iter().filter_map(|row| Some((row, pictured(row)?))) {
            let (method, spheres) = (text(&row.method), row.spheres.unwrap_or(0));
            let remark = if row.grown {
                " (grown)"
            } else if row.covers() {
                ""
            } else {
                " (leaves gaps)"
            };
            write!(out, "<figure>")?;
            write_image(out, "png", png, &row.method)?;
            let figures = format!("{spheres} spheres, waste {}", number(row.waste));
            writeln!(out, "<figcaption><b>{method}</b>{remark}<br/>{figures}</figcaption></figure>")?;
        }
        writeln!(out, "</div>")?;
    }
    writeln!(out, "<details><summary>Every run</summary>")?;
    open_table(out, &ROW_HEADINGS)?;
    for budget in budgets() {
        writeln!(out, "<tbody>")?;
        budget.iter().try_for_each(|row| write_line(out, &row_cells(row), false))?;
        writeln!(out, "</tbody>")?;
    }
    writeln!(out, "</table></div></details>")
}

fn row_cells(row: &Row) -> [String; 11] {
    let covers = match row.covers_surface {
        None => "failed",
        Some(_) if row.grown => "grown",
        Some(_) if row.covers() => "yes",
        Some(true) => "surface",
        Some(false) => "no",
    };
    [
        row.method.clone(),
        row.budget.to_string(),
        row.seed.map_or("-".into(), |seed| seed.to_string()),
        row.spheres.map_or("-".into(), |count| count.to_string()),
        covers.into(),
        number(row.waste),
        number(row.ungrown_waste),
        percent(row.surface_uncovered),
        percent(row.worst_gap_of_diagonal),
        percent(row.worst_protrusion_of_diagonal),
        number(row.cpu_seconds),
    ]
}

fn open_table(out: &mut dyn Write, headings: &[&str]) -> io::Result<()> {
    writeln!(
        out,
        r#"<div class="wide"><table><thead><tr><th>{}</th></tr></thead>"#,
        headings.join("</th><th>")
    )
}

fn write_line(out: &mut dyn Write, cells: &[String], is_best: bool) -> io::Result<()> {
    write!(out, "<tr{}>", if is_best { r#" class="best""# } else { "" })?;
    cells.iter().try_for_each(|cell| write!(out, "<td>{}</td>", text(cell)))?;
    writeln!(out, "</tr>")
}

fn write_image(out: &mut dyn Write, kind: &str, bytes: &[u8], about: &str) -> io::Result<()> {
    writeln!(
        out,
        r#"<img alt="{}" src="data:image/{kind};base64,{}"/>"#,
        text(about),
        BASE64_STANDARD.encode(bytes)
    )
}

/// Escapes text for an element's content or a quoted attribute.
fn text(plain: &str) -> String {
    visible(plain).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
