use std::borrow::Cow;

/// A CSV cell that a spreadsheet will not run: text that starts like a formula gets a leading `'`.
/// A number stays as it is.
pub fn spreadsheet_text(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    if is_formula && !cell.parse().is_ok_and(f64::is_finite) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
