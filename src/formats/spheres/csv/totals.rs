//! The rows of totals that a spreadsheet adds, which would pass for spheres.

use crate::Sphere;

/// The labels of summary rows, in lower case.
const LABELS: [&str; 9] =
    ["total", "totals", "subtotal", "sum", "sums", "average", "mean", "summe", "gesamt"];
/// A sum that is shown rounded may be off by this fraction of the sum of the radii.
const ROUNDING: f64 = 0.005;

/// Whether a cell is one such as `Total:`, `Sum (mm)` or `Left arm total`.
pub(super) fn is_summary_label(cell: &str) -> bool {
    let label = cell.split('(').next().unwrap_or_default().trim_end_matches([' ', ':']).to_lowercase();
    LABELS.contains(&label.as_str()) || label.ends_with(" total")
}

/// Whether the last sphere is, column by column, the sum of two or more before it. This finds a total
/// under any label, but a true sphere could have such values too.
pub(super) fn last_is_sum(spheres: &[Sphere]) -> bool {
    let Some((last, others @ [_, _, ..])) = spheres.split_last() else { return false };
    let sum = |column: usize| others.iter().map(|&sphere| <[f64; 4]>::from(sphere)[column]).sum::<f64>();
    (0..4).all(|column| (<[f64; 4]>::from(*last)[column] - sum(column)).abs() < ROUNDING * sum(3))
}
