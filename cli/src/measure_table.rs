//! The readable form of the measures, for `pack` and `measure` alike.

use std::fmt;
use std::path::Path;

use osculate::measure::{Baselines, LevelMeasures, Measures};
use osculate::mesh::{MassProperties, SolidKind};
use osculate::presentation::quantity::*;
use osculate::presentation::{Column, Table};

use crate::output;
use crate::text::{interval, number, rounded, table};

/// Warns that answers about a soup's inside rest on an estimate.
pub fn warn_of_doubt(mesh: &Path, solid: SolidKind) {
    if solid == SolidKind::Soup {
        output::warn(format_args!(
            "{}: the inside is in doubt, since the faces do not join into closed parts. It is estimated, \
             and nothing is proven of it",
            mesh.display()
        ));
    }
}

/// Writes the volumes, then the cover. The levels are numbered from `first_level`.
pub fn write(f: &mut fmt::Formatter<'_>, measures: &Measures, first_level: usize) -> fmt::Result {
    let write_levels =
        |f: &mut fmt::Formatter<'_>, columns: &[Column], cells: &dyn Fn(&LevelMeasures) -> Vec<String>| {
            let columns = [&[Column::new("level"), SPHERES.column()], columns].concat();
            let rows = (measures.levels.iter().zip(first_level..)).map(|(level, index)| {
                [vec![index.to_string(), level.spheres.to_string()], cells(level)].concat()
            });
            write!(f, "{}", Table::new(columns, rows))
        };
    writeln!(f, "The mesh is {}.\n", measures.solid)?;
    if let Some(volume) = measures.volume {
        writeln!(f, "Volumes, as ratios to the mesh's {}, with 95% intervals", number(volume, 5))?;
        write_levels(f, &[VOLUME_RATIO, EXCESS, MISSED, SUM_RATIO].map(|own| own.column()), &ratios)?;
    } else {
        writeln!(f, "Volumes, with 95% intervals. There are no ratios, since a sheet has no volume")?;
        write_levels(f, &[UNION_VOLUME.column()], &|level| vec![interval(&level.union_volume)])?;
    }
    if let Some(baselines) = &measures.baselines {
        writeln!(f, "\nVolume ratios of single shapes around the mesh")?;
        let headings = ["sphere", "axis-aligned box", "oriented box", "convex hull"];
        table(f, &headings, &[baseline_ratios(baselines)])?;
    }
    let diagonal = number(measures.diagonal, 4);
    writeln!(
        f,
        "\nCover, decided exactly. Lengths in brackets are in the mesh's units; its diagonal is {diagonal}"
    )?;
    let columns = [
        Column::new("surface"),
        Column::new("solid"),
        UNCOVERED.column(),
        WORST_GAP.column(),
        WORST_PROTRUSION.column(),
    ];
    write_levels(f, &columns, &|level| cover(level, measures.diagonal))
}

/// Writes the centroid and the inertia tensor of the solid, and of each level's union.
pub fn write_masses(f: &mut fmt::Formatter<'_>, measures: &Measures, first_level: usize) -> fmt::Result {
    let levels = measures.levels.iter().zip(first_level..);
    let unions = levels.map(|(level, index)| (index.to_string(), level.union_mass_properties));
    let bodies = [("solid".to_string(), measures.mass_properties)].into_iter().chain(unions);
    let rows = bodies
        .filter_map(|(name, mass)| Some([&[name][..], &mass_cells(&mass?, measures.diagonal)].concat()));
    writeln!(
        f,
        "\nCentroid, and inertia tensor about it at density 1. Sampled values end at their first doubtful digit"
    )?;
    table(f, &["level", "x", "y", "z", "xx", "yy", "zz", "xy", "xz", "yz"], &Vec::from_iter(rows))
}

/// The centroid, then the inertia's xx, yy, zz, xy, xz and yz. Each is rounded to the leading digit of its
/// error, or to a millionth of the body's `size` or of the largest entry, so that noise prints as 0.
pub fn mass_cells(mass: &MassProperties, size: f64) -> [String; 9] {
    let ([x, y, z], [[xx, xy, xz], [_, yy, yz], [.., zz]]) = (mass.centroid.into(), mass.inertia);
    let [x, y, z] = [x, y, z].map(|value| rounded(value, mass.centroid_error.max(1e-6 * size)));
    let error = mass.inertia_error.max(1e-6 * xx.max(yy).max(zz));
    let [xx, yy, zz, xy, xz, yz] = [xx, yy, zz, xy, xz, yz].map(|value| rounded(value, error));
    [x, y, z, xx, yy, zz, xy, xz, yz]
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".into())
}

fn ratios(level: &LevelMeasures) -> Vec<String> {
    let estimates =
        [level.volume_ratio, level.excess, level.missed].map(|ratio| ratio.as_ref().map(interval));
    estimates.into_iter().chain([level.sum_ratio.map(|sum| number(sum, 4))]).map(or_dash).collect()
}

fn baseline_ratios(shapes: &Baselines) -> Vec<String> {
    let ratios = [shapes.bounding_sphere, shapes.axis_aligned_box, shapes.oriented_box].map(Some);
    let ratios = ratios.into_iter().chain([shapes.convex_hull]);
    ratios.map(|ratio| or_dash(ratio.map(|ratio| number(ratio, 4)))).collect()
}

fn cover(level: &LevelMeasures, diagonal: f64) -> Vec<String> {
    let verdict = |covered: bool, fault: &str| if covered { "covered" } else { fault }.to_string();
    let length = |quantity: Quantity, length: f64| match length {
        0.0 => "0".into(),
        _ => format!("{} ({})", quantity.number(length / diagonal), number(length, 3)),
    };
    vec![
        verdict(level.covers_surface, "exposed"),
        or_dash(
            level
                .covers_solid
                .map(|solid| verdict(solid, if level.covers_surface { "hollow" } else { "exposed" })),
        ),
        UNCOVERED.interval(&level.surface_uncovered),
        length(WORST_GAP, level.worst_gap),
        length(WORST_PROTRUSION, level.worst_protrusion),
    ]
}
