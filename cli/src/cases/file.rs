//! Reads JSON lines.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use osculate::formats::{decode_text, explain_json};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::failure::{Failure, Result};

/// The file, as a message names it.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// Each line that is not blank, with its number. One wrong line refuses the whole file.
pub fn read<C: DeserializeOwned + Send>(path: &Path) -> Result<Vec<(usize, C)>> {
    let refuse = |cause: String| Failure::Input(format!("{}{cause}", name(path)));
    let text = text(path).map_err(|error| refuse(format!(": {error}")))?;
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.split(ending).map(str::trim)).filter(|(_, line)| !line.is_empty()).collect();
    if lines.is_empty() {
        return Err(refuse(": there are no cases".into()));
    }
    let parsed: Vec<_> = lines.par_iter().map(|&(number, line)| (number, parse(line))).collect();
    let checked = |(number, case): (usize, std::result::Result<C, String>)| {
        case.map(|case| (number, case)).map_err(|cause| refuse(format!(", line {number}: {cause}")))
    };
    parsed.into_iter().map(checked).collect()
}

/// The text of a file, a pipe or standard input.
fn text(path: &Path) -> io::Result<String> {
    let mut reader: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    // Looking at the start first keeps an endless device from filling the memory.
    reader.by_ref().take(4096).read_to_end(&mut bytes)?;
    if decode_text(&bytes).contains('\0') {
        return Err(io::Error::other("this is not text"));
    }
    reader.read_to_end(&mut bytes)?;
    Ok(decode_text(&bytes).into_owned())
}

fn parse<C: DeserializeOwned>(line: &str) -> std::result::Result<C, String> {
    if !line.starts_with('{') {
        return Err("expected one JSON object on each line; --help has examples".into());
    }
    serde_json::from_str(line).map_err(|error| {
        let (field, cause) = explain_json::<C>(line, &error);
        match error.column() {
            _ if error.is_eof() => "the line ends before its object does".into(),
            _ if !field.is_empty() => format!("`{field}`: {cause}"),
            0 => cause,
            column => format!("{cause}, at column {column}"),
        }
    })
}
