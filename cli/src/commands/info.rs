//! `osculate info`

use std::fmt;
use std::path::PathBuf;

use osculate::Point;
use osculate::mesh::{Defects, MeshInfo, SolidKind};
use serde::Serialize;

use crate::context::Context;
use crate::failure::Result;
use crate::measure_table::{mass_cells, warn_of_doubt};
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::text::{count, number};

const EXAMPLES: &str = "\
Examples:
  osculate info builtin:gear
  osculate info bracket.stl --scale 0.001 --json
  osculate info cup.obj --interior solid";

/// Say how large a mesh is, what is wrong with it, and what "inside" then means
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = mesh_help())]
    mesh: PathBuf,
    #[command(flatten)]
    reading: MeshArgs,
}

#[derive(Serialize)]
struct Answer(MeshInfo);

pub fn run(args: &Args, context: &Context) -> Result {
    let mesh = args.reading.read(&args.mesh, context)?;
    let info = context.watch("looking for defects", |_| mesh.info());
    warn_of_doubt(&args.mesh, info.solid);
    context.print(&Answer(info))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(info) = self;
        let listed = |point: Point, between| [point.x, point.y, point.z].map(|c| number(c, 5)).join(between);
        writeln!(f, "triangles  {}", info.triangles)?;
        writeln!(f, "vertices   {}", info.vertices)?;
        writeln!(f, "parts      {}", info.parts)?;
        writeln!(f, "bounds     ({}) to ({})", listed(info.bounds.min, ", "), listed(info.bounds.max, ", "))?;
        writeln!(f, "size       {}", listed(info.bounds.extents().into(), " x "))?;
        writeln!(f, "area       {}", number(info.area, 6))?;
        match (info.volume, info.volume_error) {
            (Some(volume), Some(error)) if error > 0.0 => {
                writeln!(f, "volume     {} ± {} (sampled, 95%)", number(volume, 6), number(error, 2))?
            }
            (Some(volume), _) => writeln!(f, "volume     {}", number(volume, 6))?,
            (None, _) => writeln!(f, "volume     none")?,
        }
        if let Some(mass) = &info.mass_properties {
            let [x, y, z, xx, yy, zz, xy, xz, yz] = mass_cells(mass, info.bounds.diagonal());
            writeln!(f, "centroid   ({x}, {y}, {z})")?;
            writeln!(
                f,
                "inertia    xx {xx}, yy {yy}, zz {zz}, xy {xy}, xz {xz}, yz {yz} (about it, at density 1)"
            )?;
        }
        writeln!(f, "\nThe mesh is {}.", info.solid)?;
        match info.solid {
            SolidKind::Capped => writeln!(f, "If it is cloth or a shell, pass --interior sheet.")?,
            SolidKind::Sheet if info.defects.holes > 0 => {
                writeln!(f, "If it is a solid with wide holes, pass --interior solid.")?
            }
            _ => {}
        }
        let defects = describe(&info.defects, info.solid);
        if defects.is_empty() {
            return writeln!(f, "It has no defects.");
        }
        writeln!(f, "\nIt has:")?;
        defects.iter().try_for_each(|defect| writeln!(f, "  {defect}"))
    }
}

/// A line for each kind of defect that is present: how many, and what is done about it.
fn describe(defects: &Defects, solid: SolidKind) -> Vec<String> {
    // The boundary edges include those of cracks, which belong to no hole.
    let rim = match defects.cracked_edges {
        0 => format!(" of {} in all", count(defects.boundary_edges, "edge", "edges")),
        _ => String::new(),
    };
    let (holes, crossings) = match solid {
        SolidKind::Sheet => (format!("{rim}: left open"), ": it passes through or touches itself"),
        SolidKind::Soup => (format!("{rim}: left open"), ": overlaps count once in the volume"),
        _ => (format!("{rim}: holes in the solid are capped"), ": overlaps count once in the volume"),
    };
    let (faces, vertices) = (["face", "faces"], ["vertex", "vertices"]);
    let kinds = [
        (defects.holes, ["open boundary", "open boundaries"], "", holes.as_str()),
        (defects.cracked_edges, ["edge", "edges"], "cracked ", ", at hairline gaps or T-junctions: stitched"),
        (defects.non_manifold_edges, ["edge", "edges"], "non-manifold ", ", shared by more than two faces"),
        (defects.flipped_faces, faces, "flipped ", ": taken as turned the right way"),
        (defects.degenerate_faces, faces, "degenerate ", ", with no area: covered all the same"),
        (defects.duplicate_faces, faces, "duplicate ", ", on the corners of an earlier face"),
        (defects.crossing_faces, faces, "self-crossing ", crossings),
        (defects.unwelded_vertices, vertices, "unwelded ", ": equal positions are taken as one vertex"),
        (defects.unused_vertices, vertices, "unused ", ": ignored"),
    ];
    let present = kinds.into_iter().filter(|(found, ..)| *found > 0);
    present
        .map(|(found, nouns, kind, meaning)| {
            format!("{found} {kind}{}{meaning}", nouns[usize::from(found > 1)])
        })
        .collect()
}
