//! A limit on protrusion in place of a budget.

use super::expected::expected_count;
use super::{Budget, MAX_FITTED, PackOptions};
use crate::error::ensure;
use crate::measure::{protrusion_tolerance, worst_protrusion};
use crate::{Mesh, Result, SphereTree};

/// A search for fewer spheres than this is short, and needs no estimate.
const THOUSANDS: f64 = 2000.0;

/// The true protrusion to aim for, so that its measure, an upper bound, is within `limit` too.
pub(super) fn target(mesh: &Mesh, limit: f64) -> f64 {
    (limit - 1.01 * protrusion_tolerance(mesh, limit)).max(limit / 2.0)
}

/// Refuses a search that would `need` too many spheres, or that has stopped making progress.
pub(super) fn check_count(limit: f64, need: f64, is_advancing: bool) -> Result<()> {
    ensure!(
        is_advancing && need <= MAX_FITTED as f64,
        "a protrusion of at most {limit} is out of reach with up to {MAX_FITTED} spheres: allow more"
    );
    Ok(())
}

/// Refuses a limit that is expected to need too many spheres. Gives the count, to two digits, if it is in the
/// thousands.
pub fn check_expected(mesh: &Mesh, limit: f64) -> Result<Option<usize>> {
    // Even a sphere of radius `limit` holds more than its square of the surface.
    if mesh.area() < THOUSANDS * limit * limit {
        return Ok(None);
    }
    let count = expected_count(mesh, limit);
    let rounded: f64 = format!("{count:.1e}").parse().unwrap_or(count);
    ensure!(
        count <= MAX_FITTED as f64,
        "a protrusion of at most {limit} is out of reach: it needs about {rounded} spheres by an estimate, over the \
         limit of {MAX_FITTED}: allow more"
    );
    Ok((count >= THOUSANDS).then_some(rounded as usize))
}

/// For any method: doubles the budget until the protrusion is within `limit`, then bisects it.
pub(super) fn search(mesh: &Mesh, limit: f64, options: &PackOptions) -> Result<SphereTree> {
    check_expected(mesh, limit)?;
    let attempt = |count| -> Result<(SphereTree, f64)> {
        let tree = super::pack(
            mesh,
            &PackOptions { budget: Budget::Spheres(count), margin: 0.0, ..options.clone() },
        )?;
        let protrusion = worst_protrusion(mesh, tree.leaves(), &options.progress)?;
        Ok((tree, protrusion))
    };
    let (mut failed, mut count) = (0, 1);
    let mut best = loop {
        let (tree, protrusion) = attempt(count)?;
        if protrusion <= limit {
            break tree;
        }
        let need = if count > 64 { count as f64 * (protrusion / limit / 2.0).max(2.0) } else { 0.0 };
        check_count(limit, need, true)?;
        (failed, count) = (count, 2 * count);
    };
    while count - failed > 1 + count / 32 {
        let middle = failed.midpoint(count);
        match attempt(middle)? {
            (tree, protrusion) if protrusion <= limit => (best, count) = (tree, middle),
            _ => failed = middle,
        }
    }
    Ok(best)
}
