//! The order of frames, from the numbers in their names.
//!
//! The `natord` crate does not serve, since it knows neither decimals nor signs: it puts `t0.5` before
//! `t0.25`, and `f-1` before `f-2`.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

/// A step between numbers that is this many times the least one is a gap. Rounded times vary by less.
const GAP: f64 = 1.6;

/// Text in lower case, and the number after it.
type Run = (String, f64);

/// Puts `paths` in natural order. Gives a warning unless they are one series with no gap.
pub(super) fn sort(paths: &mut Vec<PathBuf>) -> Option<String> {
    let mut named: Vec<_> = keys(paths).into_iter().zip(paths.drain(..)).collect();
    named.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    let keys: Vec<Vec<Run>>;
    (keys, *paths) = named.into_iter().unzip();
    let names = |place: usize| [place, place + 1].map(|place| paths[place].display());
    if let Some(place) = keys.array_windows().position(|[a, b]| !is_same_series(a, b)) {
        let [one, other] = names(place);
        return Some(format!("{one} and {other} are not named alike, but are taken as frames of one series"));
    }
    let mut varying = (0..keys.first()?.len()).filter(|&run| keys.iter().any(|key| key[run] != keys[0][run]));
    let (Some(run), None) = (varying.next(), varying.next()) else { return None };
    let steps = || keys.array_windows().map(|[a, b]| b[run].1 - a[run].1);
    let least = steps().filter(|&step| step > 0.0).fold(f64::INFINITY, f64::min);
    let [one, other] = names(steps().position(|step| step > GAP * least)?);
    Some(format!("the numbers jump from {one} to {other}: frames may be missing"))
}

/// A shell's `*` gives `f10` before `f9`. Any other order is the user's, and so is that of two files.
pub(super) fn undo_glob(paths: &mut Vec<PathBuf>) -> Option<String> {
    // Most locales pass over punctuation and case.
    let collated = |path: &PathBuf| text(path).replace(|c: char| !c.is_alphanumeric(), "");
    let is_glob = paths.is_sorted_by_key(|path| path.as_os_str()) || paths.is_sorted_by_key(collated);
    let keys = keys(paths);
    if !is_glob || keys.is_sorted() || !keys.array_windows().all(|[a, b]| is_same_series(a, b)) {
        return None;
    }
    if let [first, second] = &paths[..] {
        return Some(format!("{} is taken before {}, as they are given", first.display(), second.display()));
    }
    sort(paths)
}

fn is_same_series(a: &[Run], b: &[Run]) -> bool {
    a.iter().map(|run| &run.0).eq(b.iter().map(|run| &run.0))
}

fn text(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

fn keys(paths: &[PathBuf]) -> Vec<Vec<Run>> {
    let texts: Vec<String> = paths.iter().map(|path| text(path)).collect();
    // `t0.25` is a time. No time is written `2.10` beside `2.9`, so that is a version and a count.
    let shared =
        texts.array_windows().map(|[a, b]| a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count());
    let shared = shared.min().unwrap_or(0);
    let is_count = |text: &String| {
        let mut end = 0;
        runs(text, true).any(|(word, number)| {
            end += word.len() + number.len();
            end > shared && number.contains('.') && number.ends_with('0') && !number.ends_with(".0")
        })
    };
    let has_decimals = !texts.iter().any(is_count);
    let split: Vec<Vec<_>> = texts.iter().map(|text| runs(text, has_decimals).collect()).collect();
    let words: foldhash::HashSet<(usize, &str)> =
        split.iter().flat_map(|runs| runs.iter().map(|run| run.0).enumerate()).collect();
    let run = |(place, &(word, number)): (usize, &(&str, &str))| {
        let number: f64 = number.parse().unwrap_or(0.0);
        // A dash is a sign if another name goes without it.
        match word.strip_suffix('-').filter(|bare| words.contains(&(place, *bare))) {
            Some(bare) => (bare.to_owned(), -number),
            None => (word.to_owned(), number),
        }
    };
    split.iter().map(|runs| runs.iter().enumerate().map(run).collect()).collect()
}

/// Each stretch of text, and the number after it.
fn runs(mut rest: &str, has_decimals: bool) -> impl Iterator<Item = (&str, &str)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    std::iter::from_fn(move || {
        let (word, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let whole = digits(after);
        let fraction = after[whole..].strip_prefix('.').filter(|_| has_decimals).map_or(0, digits);
        let number;
        (number, rest) = after.split_at(whole + fraction + usize::from(fraction > 0));
        (!word.is_empty() || !number.is_empty()).then_some((word, number))
    })
}
