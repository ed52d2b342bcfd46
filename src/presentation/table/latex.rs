//! A table as one LaTeX box, as wide as the line that it is put in. It needs the package booktabs.

use std::io::{self, Write};

use super::{Cell, Column, Table, visible};

/// The most letters of a name on one line.
const LONGEST_NAME: usize = 24;

/// Takes the largest type in which the table fits the line. Past that it is scaled, if graphicx is loaded.
const FITTING: &str = r"\small\setlength{\tabcolsep}{5pt}\sbox0{\thetabular}%
\ifdim\wd0>\linewidth\footnotesize\setlength{\tabcolsep}{3pt}\sbox0{\thetabular}\fi
\ifdim\wd0>\linewidth\scriptsize\setlength{\tabcolsep}{2pt}\sbox0{\thetabular}\fi
\ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\thetabular}}%
\else\tiny\setlength{\tabcolsep}{1.5pt}\sbox0{\thetabular}\fi\fi
\edef\thetabularwidth{\the\wd0}\centering\usebox0\par\smallskip";

/// The letters beyond ASCII that pdfLaTeX sets with no package.
const LATIN: &str =
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹźŻżŽž";

impl Table {
    /// Writes the table with its notes, for `\input` in a `table` or a `table*`.
    pub(crate) fn write_latex(&self, out: &mut dyn Write) -> io::Result<()> {
        let kinds = self.columns.iter().map(|column| if column.is_text { 'l' } else { 'r' });
        writeln!(
            out,
            "% Needs \\usepackage{{booktabs}}.\n\\noindent\\begin{{minipage}}{{\\linewidth}}\\smallskip"
        )?;
        writeln!(out, "\\def\\thetabular{{\\begin{{tabular}}{{@{{}}{}@{{}}}}", String::from_iter(kinds))?;
        writeln!(out, "\\toprule")?;
        self.write_headings(out)?;
        for rows in &self.groups {
            writeln!(out, "\\midrule")?;
            for row in rows {
                let cells = row.iter().zip(&self.columns);
                write_row(
                    out,
                    cells.map(|(cell, own)| if own.is_text { name(&cell.text) } else { number(cell) }),
                )?;
            }
        }
        writeln!(out, "\\bottomrule\n\\end{{tabular}}}}%\n{FITTING}")?;
        let notes = self.notes_with("The small figures are", "In bold is");
        let notes = Vec::from_iter(notes.iter().map(|note| text(note))).join("\n");
        writeln!(out, "\\parbox{{\\thetabularwidth}}{{\\scriptsize\\raggedright {notes}}}\n\\end{{minipage}}")
    }

    /// Neighbours such as "false hits, points" and "false hits, body" share the first part and the unit.
    fn write_headings(&self, out: &mut dyn Write) -> io::Result<()> {
        let shared = |column: &Column| Some(column.label.split_once(", ")?.0.to_owned());
        let spans = || self.columns.chunk_by(|a, b| shared(a).is_some() && shared(a) == shared(b));
        let across = |span: &[Column], text: String| match shared(&span[0]) {
            Some(_) => format!("\\multicolumn{{{}}}{{c}}{{{text}}}", span.len()),
            None => text,
        };
        if self.columns.iter().any(|column| shared(column).is_some()) {
            write_row(out, spans().map(|span| across(span, text(&shared(&span[0]).unwrap_or_default()))))?;
            let mut first = 1;
            for span in spans() {
                if shared(&span[0]).is_some() {
                    writeln!(out, "\\cmidrule(l){{{first}-{}}}", first + span.len() - 1)?;
                }
                first += span.len();
            }
        }
        write_row(out, self.columns.iter().map(heading))?;
        if self.columns.iter().any(|column| !column.unit.is_empty()) {
            write_row(
                out,
                spans().map(|span| across(span, format!("{{\\scriptsize {}}}", text(&span[0].unit)))),
            )?;
        }
        Ok(())
    }
}

fn write_row(out: &mut dyn Write, cells: impl Iterator<Item = String>) -> io::Result<()> {
    // The braces keep a leading `[` or `*` from the line break before it.
    writeln!(out, "{{}}{} \\\\", Vec::from_iter(cells).join(" & "))
}

/// Lines in one cell. `place` is `t` or `b`, for the line that stands level with the row.
fn stacked(lines: &[String], place: char, side: char) -> String {
    match lines {
        [only] => only.clone(),
        _ => {
            format!("\\begin{{tabular}}[{place}]{{@{{}}{side}@{{}}}}{}\\end{{tabular}}", lines.join("\\\\{}"))
        }
    }
}

/// The part of a label that is the column's own. Several words take two lines.
fn heading(Column { label, is_text, .. }: &Column) -> String {
    let own = label.split_once(", ").map_or(&label[..], |(_, own)| own);
    let lines = own.rsplit_once(' ').map_or(vec![text(own)], |(first, last)| vec![text(first), text(last)]);
    stacked(&lines, 'b', if *is_text { 'l' } else { 'r' })
}

/// A long name takes several lines, broken after a space where there is one.
fn name(plain: &str) -> String {
    let (letters, mut lines) = (Vec::from_iter(plain.chars()), Vec::new());
    let mut rest = &letters[..];
    while rest.len() > LONGEST_NAME {
        let end =
            rest[..LONGEST_NAME].iter().rposition(|&letter| letter == ' ').map_or(LONGEST_NAME, |at| at + 1);
        lines.extend(rest.split_off(..end));
    }
    lines.push(rest);
    stacked(&Vec::from_iter(lines.into_iter().map(|line| text(&String::from_iter(line)))), 't', 'l')
}

fn number(cell: &Cell) -> String {
    let math = |number: &str| match number.split_once('e') {
        Some((mantissa, exponent)) => format!("{mantissa}{{\\cdot}}10^{{{exponent}}}"),
        None => number.to_owned(),
    };
    match &cell.text {
        dash if dash == "-" => "--".into(),
        other if other.parse::<f64>().is_err() => text(other),
        plain => {
            let value = if cell.is_best { format!("\\mathbf{{{}}}", math(plain)) } else { math(plain) };
            let ends =
                cell.interval.as_ref().map(|[low, high]| format!("\\,_{{{}}}^{{{}}}", math(low), math(high)));
            // The strut keeps the ends of one row's interval from those of the next.
            let strut = if ends.is_some() { "\\rule{0pt}{2.7ex}" } else { "" };
            format!("${value}{}${strut}", ends.unwrap_or_default())
        }
    }
}

/// Any text, such that it compiles and reads as it was typed. A letter that the font may lack becomes its code point.
fn text(plain: &str) -> String {
    let escape = |letter| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '`' => "\\textasciigrave{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "{\\ttfamily\\char34}".into(),
        '×' => "$\\times$".into(),
        'µ' => "$\\mu$".into(),
        '†' => "$^\\dagger$".into(),
        '‡' => "$^\\ddagger$".into(),
        '\u{fffd}' => "?".into(),
        _ if letter.is_ascii() || LATIN.contains(letter) => letter.to_string(),
        _ => format!("[U+{:04X}]", u32::from(letter)),
    };
    // Two hyphens would join into a dash.
    String::from_iter(visible(plain).chars().map(escape)).replace("--", "-{}-{}")
}
