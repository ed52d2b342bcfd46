//! What is wrong with a piece of JSON, in words for its author.

use serde::Deserialize;

/// A parser's message without the line and column that end it.
pub(crate) fn without_place(error: &impl ToString) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

/// The path of the wrong field, which may be empty, and the cause, after `text` was refused as a `T` with `error`.
pub fn explain_json<'a, T: Deserialize<'a>>(text: &'a str, error: &serde_json::Error) -> (String, String) {
    // Tracking the field is slow, so only wrong text is read that way.
    let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
    let field = tracked.err().map(|error| error.path().to_string()).unwrap_or_default();
    // Python writes these words, which JSON lacks.
    let line = text.lines().nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or_default();
    let word = ["NaN", "Infinity"].into_iter().find(|word| error.is_syntax() && rest.starts_with(word));
    let cause = word.map_or_else(|| without_place(error), |word| format!("{word} is not a finite number"));
    (field.trim_matches(['.', '?']).to_owned(), cause)
}
