//! The curves in which two surfaces cross.

use foldhash::{HashMap, HashMapExt};
use serde::Serialize;

use super::segments::{End, Piercing, Segment, segments};
use super::volume::Overlap;
use crate::geometry::{polygon, triangle};
use crate::mesh::Posed;
use crate::{Point, Vector};

/// Where two surfaces cross, and what they enclose together.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Intersection {
    /// The volume that both solids hold, or `None` unless both meshes are closed. Where parts of one
    /// mesh overlap each other, each part counts.
    pub overlap_volume: Option<f64>,
    /// The sum of `loop_normals`. It points the way that A must move to lose overlap: for closed meshes
    /// it is minus the gradient of `overlap_volume`.
    pub loop_normal: Vector,
    /// Each loop's vector area.
    pub loop_normals: Vec<Vector>,
    /// Closed polylines: the last point is the first. They run along nB x nA, for outward normals.
    pub loops: Vec<Vec<Point>>,
    /// Polylines that end at the rim of an open mesh.
    pub open_curves: Vec<Vec<Point>>,
}

/// The curves in which the surfaces cross, and the overlap's volume.
///
/// Ties, such as flush faces and shared edges, are settled as if A were moved by an infinitely small
/// step along x, a far smaller one along y, and a smaller one still along z. So on closed meshes every
/// curve closes, and bodies that only touch may or may not have one.
pub fn intersect(a: Posed<'_>, b: Posed<'_>) -> Intersection {
    let segments = segments([&a, &b]);
    Intersection::new([&a, &b], &segments, Overlap::new([&a, &b], &segments).as_ref())
}

impl Intersection {
    pub(super) fn new(bodies: [&Posed; 2], segments: &[Segment], overlap: Option<&Overlap>) -> Self {
        let outward = |segment: &Segment| {
            let facing = |body: usize| bodies[body].mesh.solid().facings[segment.faces[body]];
            let [start, end] = segment.ends;
            (facing(0) * facing(1) != 0)
                .then(|| if facing(0) == facing(1) { [start, end] } else { [end, start] })
        };
        let mut chains = Chains::new(segments.iter().filter_map(outward).collect());
        let (open_curves, loops) = (chains.take(true), chains.take(false));
        let loop_normals: Vec<Vector> = loops.iter().map(|points| vector_area(points)).collect();
        let overlap_volume = overlap.map(|overlap| overlap.volume);
        Self { overlap_volume, loop_normal: loop_normals.iter().sum(), loop_normals, loops, open_curves }
    }
}

/// The vector area of a polyline, closed by its chord.
pub(super) fn vector_area(points: &[Point]) -> Vector {
    polygon::fan(points).map(|corners| triangle::vector_area(&corners)).sum()
}

/// Joins segments by the piercings that they share, and never by position.
struct Chains {
    segments: Vec<[End; 2]>,
    junctions: HashMap<Piercing, Junction>,
    /// For each segment, another that starts at the same junction.
    siblings: Vec<Option<usize>>,
}

#[derive(Default)]
struct Junction {
    /// A segment that starts here, and is in no chain yet.
    unused: Option<usize>,
    /// How many more start here than end here.
    surplus: i32,
}

impl Chains {
    fn new(segments: Vec<[End; 2]>) -> Self {
        let mut junctions = HashMap::<_, Junction>::with_capacity(segments.len());
        let link = |(index, [start, end]): (usize, &[End; 2])| {
            junctions.entry(end.piercing).or_default().surplus -= 1;
            let junction = junctions.entry(start.piercing).or_default();
            junction.surplus += 1;
            junction.unused.replace(index)
        };
        let siblings = segments.iter().enumerate().map(link).collect();
        Self { segments, junctions, siblings }
    }

    /// The open chains, or all that are left. Once the open ones are gone, a walk can end only at its start.
    fn take(&mut self, open: bool) -> Vec<Vec<Point>> {
        let mut chains = Vec::new();
        for [start, _] in &self.segments {
            match self.junctions.get_mut(&start.piercing) {
                Some(junction) if junction.unused.is_some() && (!open || junction.surplus > 0) => {
                    junction.surplus -= 1
                }
                _ => continue,
            }
            let (mut at, mut points) = (start.piercing, vec![start.point]);
            while let Some(junction) = self.junctions.get_mut(&at)
                && let Some(index) = junction.unused
            {
                junction.unused = self.siblings[index];
                at = self.segments[index][1].piercing;
                points.push(self.segments[index][1].point);
            }
            // Without the nudge, some segments have no length.
            points.dedup();
            chains.extend((points.len() > 1).then_some(points));
        }
        chains
    }
}
