//! Checks a solid against the generalised winding number, which needs no caps and no connectivity.
//! A mesh that fails is a soup, whose inside is an estimate of which nothing is proven.

use std::cell::LazyCell;

use super::Solid;
use super::dipoles::Dipoles;
use super::shells::Shells;
use crate::geometry::triangle;
use crate::mesh::Interior;
use crate::random::WeightedChoice;
use crate::{Mesh, Point, Vector};

/// Sheets with less than this fraction of the area are trimmings, and never make a soup.
const SOUP_AREA: f64 = 0.1;

/// Sheets are the patches of a soup if they enclose this well on average: 1 for a closed surface
/// with cracks, 0 for a flat one.
const SOUP_ENCLOSURE: f64 = 2.0 / 3.0;

/// At how many places the faces are probed, and each cap.
const FACE_PROBES: usize = 64;
const CAP_PROBES: usize = 8;

/// A cap with less than this fraction of the mesh's area is not probed.
const NEGLIGIBLE_CAP: f64 = 1e-3;

/// The generalised winding number is decisive this far from ±1/2. On the cap of a true hole it is near ±1/2.
const DECISIVE: f64 = 0.3;

/// The mesh's dipoles, if the solid is in doubt. `caps` are those of the solid shells' holes.
pub(super) fn dipoles_if_in_doubt(
    mesh: &Mesh,
    solid: &Solid,
    shells: &Shells,
    caps: &[Vec<[Point; 3]>],
) -> Option<Dipoles> {
    let dipoles = LazyCell::new(|| Dipoles::new(mesh, shells.sure_signs()));
    let area: f64 = shells.shells.iter().map(|shell| shell.area).sum();
    let margin = |point: &Point| dipoles.winding_number(point).abs() - 0.5;
    let is_left_out = |point: &Point| margin(point) > DECISIVE && !solid.contains(mesh, point);
    let is_filled_in = |point: &Point| margin(point) < -DECISIVE && solid.contains(mesh, point);
    let faces_where = |select: &dyn Fn(usize) -> bool| -> Vec<[Point; 3]> {
        (0..mesh.faces().len()).filter(|&face| select(face)).map(|face| mesh.triangle(face)).collect()
    };

    // On a surface that encloses something the winding number steps from 0 to 1. Across a lone sheet it
    // steps from -1/2 to 1/2.
    let sheets_enclose = || {
        let sheets = faces_where(&|face| shells.signs[face] != 0 && solid.signs[face] == 0);
        let enclosure = |(center, step): (Point, Vector)| {
            let mean =
                sides(center, step * 1e-4).map(|point| dipoles.winding_number(&point)).sum::<f64>() / 2.0;
            2.0 * (mean - mean.round()).abs()
        };
        total_area(&sheets) > SOUP_AREA * area
            && probes(&sheets, FACE_PROBES).map(enclosure).sum::<f64>() > SOUP_ENCLOSURE * FACE_PROBES as f64
    };
    // A rim that another patch continues, beyond a wide crack, is no hole. Its cap may close a bore.
    let is_false_cap = |cap: &Vec<[Point; 3]>| {
        let is_wrong =
            |&(center, step): &(Point, Vector)| sides(center, step * 0.05).any(|point| is_filled_in(&point));
        total_area(cap) > NEGLIGIBLE_CAP * area
            && 2 * probes(cap, CAP_PROBES).filter(is_wrong).count() > CAP_PROBES
    };
    // Faces that were paired across two parts can leave one of them out, or fill a cavity.
    let is_paired_wrongly = || {
        let is_wrong = |&(center, step): &(Point, Vector)| {
            sides(center, step * 0.01).any(|point| is_left_out(&point) || is_filled_in(&point))
        };
        probes(&faces_where(&|face| shells.signs[face] != 0), FACE_PROBES).filter(is_wrong).count() > 1
    };
    let has_guessed = shells.signs_before_guessing.is_some();
    let in_doubt = (shells.shells.len() > 1 && sheets_enclose())
        || (mesh.interior == Interior::Auto
            && (((has_guessed || shells.open_count() > 1) && caps.iter().any(is_false_cap))
                || (has_guessed && is_paired_wrongly())));
    in_doubt.then(|| Dipoles::clone(&dipoles))
}

fn total_area(triangles: &[[Point; 3]]) -> f64 {
    triangles.iter().map(triangle::area).sum()
}

fn sides(center: Point, step: Vector) -> impl Iterator<Item = Point> {
    [center + step, center - step].into_iter()
}

/// A systematic sample of `count` triangles by area. Each gives its centroid, and its normal with the
/// square root of its area as length.
fn probes(triangles: &[[Point; 3]], count: usize) -> impl Iterator<Item = (Point, Vector)> {
    let by_area = WeightedChoice::new(triangles.iter().map(triangle::area));
    (0..count).map(move |k| {
        let corners = &triangles[by_area.pick((k as f64 + 0.5) / count as f64)];
        (triangle::centroid(corners), triangle::vector_area(corners) / triangle::area(corners).sqrt())
    })
}
