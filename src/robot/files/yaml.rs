//! YAML in, and out in the forms that PyYAML, which follows version 1.1, reads as they were meant.

use serde_json::Value;

use super::text::Text;
use crate::Result;

pub(super) fn parse(file: &Text, text: &str) -> Result<Value> {
    let options = serde_saphyr::options! {
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options)
        .map_err(|error| file.fault(None, format!("bad YAML: {:.200}", error.to_string())))
}

/// In ASCII, and quoted unless it could only be read as text.
fn string(text: &str) -> String {
    const WORDS: [&str; 11] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf"];
    if text.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
    {
        return text.into();
    }
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.to_string(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}

/// A key with its colon. One that is too long for the plain form is marked, and has `gap` before the colon.
fn key_of(name: &str, gap: &str) -> String {
    const LONGEST_PLAIN: usize = 1000;
    let key = string(name);
    if key.len() > LONGEST_PLAIN { format!("? {key}{gap}:") } else { key + ":" }
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        // To PyYAML `1e-5` is text, so there is never an exponent.
        Value::Number(number) if number.is_f64() => {
            let digits = number.as_f64().unwrap_or_default().to_string();
            if digits.contains('.') { digits } else { digits + ".0" }
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Object(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{} {}", key_of(key, " "), inline(value)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        other => other.to_string(),
    }
}

/// The lines of one entry of a map.
pub(super) fn entry(key: &str, value: &Value, indent: usize) -> String {
    let head = format!("{:indent$}{}", "", key_of(key, &format!("\n{:indent$}", "")));
    let lines: String = match value {
        Value::Object(entries) => entries.iter().map(|(key, value)| entry(key, value, indent + 2)).collect(),
        Value::Array(items) if !items.iter().all(Value::is_number) => {
            items.iter().map(|item| format!("{:indent$}  - {}\n", "", inline(item))).collect()
        }
        _ => String::new(),
    };
    if lines.is_empty() { format!("{head} {}\n", inline(value)) } else { format!("{head}\n{lines}") }
}

/// `file` changed to hold `wanted`, which differs from it only in these `entries` of one map. A new entry
/// goes before the map's key `sibling`. Comments and layout are kept, unless the file's style defeats an
/// edit by lines.
pub(super) fn edited(file: &Text, entries: &[(&str, &Value)], sibling: &str, wanted: &Value) -> Vec<u8> {
    let edit = |text: String, &(key, value): &(&str, &Value)| {
        replaced(&text, key, sibling, |indent| entry(key, value, indent).replace('\n', file.line_ending()))
    };
    match entries.iter().try_fold(file.text.clone(), edit) {
        Some(text) if parse(file, &text).is_ok_and(|found| found == *wanted) => text.into(),
        _ => String::from_iter(
            wanted.as_object().into_iter().flatten().map(|(key, value)| entry(key, value, 0)),
        )
        .into(),
    }
}

fn replaced(text: &str, key: &str, sibling: &str, new: impl Fn(usize) -> String) -> Option<String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let depth = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let find = |key: &str| {
        lines.iter().position(|line| {
            let rest = line.trim_start_matches([' ', '"', '\'']).strip_prefix(key);
            rest.is_some_and(|rest| rest.trim_start_matches([' ', '"', '\'']).starts_with(':'))
        })
    };
    let Some(first) = find(key) else {
        let next = find(sibling)?;
        return Some(lines[..next].concat() + &new(depth(lines[next])) + &lines[next..].concat());
    };
    let indent = depth(lines[first]);
    let content =
        (first + 1..lines.len()).filter(|&k| lines[k].trim().chars().next().is_some_and(|c| c != '#'));
    let belongs = |&k: &usize| {
        depth(lines[k]) > indent
            || depth(lines[k]) == indent
                && ["- ", "]", "}"].iter().any(|start| lines[k][indent..].starts_with(start))
    };
    let last = content.take_while(belongs).last().unwrap_or(first);
    Some(lines[..first].concat() + &new(indent) + &lines[last + 1..].concat())
}
