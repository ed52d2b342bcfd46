//! The report as one page, which has no script and refers to no other file.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::tables::{self, Tables};
use super::{Figure, Pictures, Report};
use crate::compare::group::Covered;
use crate::compare::{JobOptions, Row};
use crate::presentation::{html_text as text, quantity};

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'"/>
<title>Sphere packings compared</title>"#;

/// The number of plots that show before the reader asks for more.
const LEADING_PLOTS: usize = 6;

pub(super) fn write(
    out: &mut dyn Write,
    summary: &Tables<'_>,
    figures: &[Figure],
    pictures: &Pictures,
) -> io::Result<()> {
    let report = summary.report;
    writeln!(out, "{HEAD}\n<style>\n{}</style>\n</head>\n<body>", include_str!("style.css"))?;
    writeln!(out, "<h1>Sphere packings compared</h1>")?;
    summary.fit().write_html(out)?;
    writeln!(out, "<p class=\"notes\">{}</p>", text(&report.advice().join(" ")))?;
    let figures = Vec::from_iter(figures.iter().filter(|figure| !figure.is_blank));
    let (leading, rest) = figures.split_at(LEADING_PLOTS.min(figures.len()));
    write_figures(out, leading)?;
    if !rest.is_empty() {
        writeln!(out, "<details><summary>More plots</summary>")?;
        write_figures(out, rest)?;
        writeln!(out, "</details>")?;
    }
    writeln!(out, "<h2>Queries</h2>")?;
    summary.queries().write_html(out)?;
    let failures = report.failures();
    if !failures.is_empty() {
        writeln!(out, "<h2>Failures</h2>\n<ul>")?;
        failures.iter().try_for_each(|line| writeln!(out, "<li>{}</li>", text(line)))?;
        writeln!(out, "</ul>")?;
    }
    write!(out, "<h2>Meshes</h2>\n<p class=\"notes\">{}<br/>", text(&pictures.caption))?;
    for (label, [r, g, b]) in &pictures.legend {
        let label = text(label);
        write!(
            out,
            r#" <span class="key"><span style="background: rgb({r}, {g}, {b})"></span>{label}</span>"#
        )?;
    }
    writeln!(out, "</p>")?;
    for rows in report.rows.chunk_by(|a, b| a.mesh == b.mesh) {
        write_mesh(out, report, rows, pictures)?;
    }
    let JobOptions { scale, effort, precision, time_limit, .. } = report.options;
    writeln!(
        out,
        "<hr/>\n<p class=\"notes\">Osculate {}; effort {effort} where none is named, precision {precision}, \
         scale {scale}, time limit {time_limit} s.</p>\n</body>\n</html>",
        env!("CARGO_PKG_VERSION")
    )
}

fn write_figures(out: &mut dyn Write, figures: &[&Figure]) -> io::Result<()> {
    writeln!(out, r#"<div class="plots">"#)?;
    for Figure { name, caption, svg, .. } in figures {
        write_figure(out, ("svg+xml", svg.as_bytes()), caption, &format!("plots/{name}"))?;
    }
    writeln!(out, "</div>")
}

fn write_mesh(out: &mut dyn Write, report: &Report, rows: &[Row], pictures: &Pictures) -> io::Result<()> {
    let is_common = report.common_meshes.contains(&rows[0].mesh);
    let remark = if is_common { "" } else { " <small>(not in the summary)</small>" };
    writeln!(out, "<h3>{}{remark}</h3>", text(&rows[0].mesh))?;
    let tables = Tables::of_mesh(report, rows);
    tables.fit().write_html(out)?;
    for groups in tables.groups.chunk_by(|a, b| a.setting.budget == b.setting.budget) {
        writeln!(out, r#"<div class="gallery">"#)?;
        for (group, row, png) in pictures.of(groups) {
            let excess = row.excess.map(|excess| format!(", excess {}", quantity::EXCESS.number(excess)));
            let (cover, grown) = (Covered::of(row).word(), if row.grown { ", grown" } else { "" });
            let figures = format!("{} spheres{}", row.spheres.unwrap_or(0), excess.unwrap_or_default());
            write_figure(out, ("png", png), &format!("{} ({cover}{grown})", group.name), &figures)?;
        }
        writeln!(out, "</div>")?;
    }
    writeln!(out, "<details><summary>Queries, and every run</summary>")?;
    tables.queries().write_html(out)?;
    tables::runs(rows).write_html(out)?;
    writeln!(out, "</details>")
}

fn write_figure(
    out: &mut dyn Write,
    (kind, bytes): (&str, &[u8]),
    title: &str,
    note: &str,
) -> io::Result<()> {
    let (title, note, data) = (text(title), text(note), BASE64_STANDARD.encode(bytes));
    write!(out, r#"<figure><img alt="{title}" src="data:image/{kind};base64,{data}"/>"#)?;
    writeln!(out, "<figcaption><b>{title}</b><br/>{note}</figcaption></figure>")
}
