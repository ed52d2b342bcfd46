//! The summary as a `tabular` for the booktabs package.

use std::io::{self, Write};

use super::Report;
use super::table::{HEADINGS, cells};

pub(super) fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, "% Needs \\usepackage{{booktabs}}.")?;
    report.notes().iter().try_for_each(|note| writeln!(out, "% {note}"))?;
    writeln!(out, "\\begin{{tabular}}{{l{}}}\n\\toprule", "r".repeat(HEADINGS.len() - 1))?;
    writeln!(out, "{} \\\\", HEADINGS.map(text).join(" & "))?;
    for budget in report.summaries.chunk_by(|a, b| a.budget == b.budget) {
        writeln!(out, "\\midrule")?;
        for [method, figures @ ..] in budget.iter().map(cells) {
            let figures =
                figures.map(|cell| if cell == "-" { "--".into() } else { cell.replace('-', "$-$") });
            // The braces keep a leading `[` or `*` from the line break before it.
            writeln!(out, "{{{}}} & {} \\\\", text(&method), figures.join(" & "))?;
        }
    }
    writeln!(out, "\\bottomrule\n\\end{{tabular}}")
}

fn text(plain: &str) -> String {
    let escape = |letter| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '\u{fffd}' => "?".into(),
        _ => letter.to_string(),
    };
    plain.chars().map(escape).collect()
}
