//! The contacts of two meshes.

use serde::{Deserialize, Serialize};

use super::body::Body;
use super::candidates::{Candidates, ContactPoint, facet_key};
use super::manifold::reduce;
use super::overlap::{is_deeper_than, pressing};
use crate::geometry::tolerance::check_distance;
use crate::geometry::triangle::vector_area;
use crate::interference::{Segment, SeparateOptions, segments, separate};
use crate::mesh::Posed;
use crate::narrow::minkowski::penetration_depth;
use crate::narrow::witness::Witness;
use crate::proximity::{closest_faces_within, distance};
use crate::{Result, Vector};

/// A way out that is shorter than this fraction of the bodies' radii is the margin that ends a mere touch.
const LEAST_WAY_OUT: f64 = 1e-8;

/// What [`contacts`] looks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ContactOptions {
    /// Features up to this far apart are in contact too. At the default of 0 they must touch.
    #[doc(alias("margin", "prediction", "speculative"))]
    pub within: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest_default: (),
}

impl ContactOptions {
    /// Checks that the distance is in range.
    pub fn check(&self) -> Result<()> {
        check_distance("`within`", self.within)
    }
}

/// A few points at which two meshes press, touch, or come within a distance. The deepest is first.
///
/// Up to rounding: there is a contact exactly if the bodies collide or are within that distance. If they are apart,
/// the first has their distance, and if they overlap, it has a negative one. Each depth is local, and no bound on
/// how far a body must move: [`separate`] gives that.
///
/// It fails for options that [`ContactOptions::check`] refuses, and may where [`separate`] does.
///
/// ```
/// use osculate::contact::{ContactOptions, contacts};
/// use osculate::{Pose, Vector, shapes};
///
/// let (block, floor) = (shapes::builtin("box")?, shapes::cuboid(Vector::new(9.0, 1.0, 9.0))?);
/// let found = contacts(block.at("0,0.75,0".parse()?), floor.at(Pose::identity()), &ContactOptions::default())?;
/// assert_eq!(found.len(), 4);
/// assert!(found.iter().all(|corner| corner.distance == -0.25 && corner.normal == Vector::y()));
/// # Ok::<(), osculate::Error>(())
/// ```
#[doc(alias("contact_manifold", "contact_points"))]
pub fn contacts(a: Posed<'_>, b: Posed<'_>, options: &ContactOptions) -> Result<Vec<ContactPoint>> {
    options.check()?;
    let (rounding, (offset, radii)) = (rounding(&a, &b), a.spacing(&b));
    let reach = options.within.min(offset.norm() + radii) + rounding;
    if offset.norm() > radii + reach {
        return Ok(Vec::new());
    }
    let bodies = &[a, b].map(Body::new);
    let [first, second] = bodies.each_ref().map(|body| &body.posed);
    let mut near = Candidates { bodies, rounding, wanted: -rounding..=reach, found: Vec::new() };
    first.find_near_faces(second, None, reach, &mut |faces| {
        near.add_faces(faces);
        false
    });
    let exposed = near.found.iter().filter(|candidate| candidate.is_on_surface(bodies, rounding));
    let mut found = Vec::from_iter(exposed.map(|candidate| candidate.contact));
    let least =
        |found: &[ContactPoint]| found.iter().map(|contact| contact.distance).fold(f64::MAX, f64::min);
    let of_faces = |faces: [usize; 2], distance: Option<f64>| {
        let witness = Witness::new(&first.triangle(faces[0]), &second.triangle(faces[1]));
        let keys = [0, 1].map(|side| facet_key(&bodies[side], faces[side]));
        ContactPoint::new(witness.points[0], witness.normal, distance.unwrap_or(witness.distance), keys)
    };
    if let Some(faces) = first.intersecting_faces(second) {
        let crossing = CrossingSurfaces::new(a, b);
        found.extend(pressing(bodies, &crossing.segments, rounding));
        if least(&found) > rounding || least(&found) >= -rounding && crossing.is_strict(rounding) {
            found.push(way_out(a, b)?.unwrap_or_else(|| of_faces(faces, Some(0.0))));
        } else if least(&found) >= -rounding && a.enclosed_vertex(&b).is_some() {
            // One part touches, and another may be inside.
            found.extend(
                way_out(a, b)?.filter(|contact| contact.distance < -LEAST_WAY_OUT * radii - 64.0 * rounding),
            );
        }
    } else if a.enclosed_vertex(&b).is_some() {
        found.extend(way_out(a, b)?);
    } else if let limit = (least(&found) - rounding).min(reach)
        && limit > 0.0
        && let Some((faces, _)) = closest_faces_within(first, second, limit)
    {
        // The nearest features may be ones that are left out, such as a face with no area.
        found.push(of_faces(faces, None));
    }
    Ok(reduce(found, [&a, &b], rounding))
}

/// Where the surfaces of two bodies cross. It gives the contacts that have a depth, for a caller that has its own
/// way to deal with deep overlaps and with those that have none.
pub(crate) struct CrossingSurfaces<'a> {
    bodies: [Body<'a>; 2],
    pub segments: Vec<Segment>,
}

impl<'a> CrossingSurfaces<'a> {
    pub fn new(a: Posed<'a>, b: Posed<'a>) -> Self {
        let bodies = [a, b].map(Body::new);
        Self { segments: segments([&bodies[0].posed, &bodies[1].posed]), bodies }
    }

    /// Whether some two faces cross by more than `depth`.
    pub fn is_strict(&self, depth: f64) -> bool {
        let triangles = |faces: [usize; 2]| [0, 1].map(|side| self.bodies[side].posed.triangle(faces[side]));
        self.segments.iter().any(|segment| penetration_depth(&triangles(segment.faces)) > depth)
    }

    /// True only if some vertex is that deep in the other solid. It looks at a few.
    pub fn is_deeper_than(&self, depth: f64) -> bool {
        is_deeper_than(&self.bodies, &self.segments, depth)
    }

    /// The vector area of the curves, which is the way that A must move to lose overlap.
    pub fn loop_normal(&self) -> Vector {
        let area = |Segment { faces, ends }: &Segment| {
            let facing = |side: usize| f64::from(self.bodies[side].posed.mesh.solid().facings[faces[side]]);
            vector_area(&[self.segments[0].ends[0].point, ends[0].point, ends[1].point])
                * (facing(0) * facing(1))
        };
        self.segments.iter().map(area).sum()
    }

    /// The deepest is first.
    pub fn contacts(&self) -> Vec<ContactPoint> {
        let [a, b] = self.bodies.each_ref().map(|body| &body.posed);
        let rounding = rounding(a, b);
        let mut found = pressing(&self.bodies, &self.segments, rounding);
        found.retain(|contact| contact.distance < -rounding);
        reduce(found, [a, b], rounding)
    }
}

/// A bound on the error of a distance between two features.
fn rounding(a: &Posed, b: &Posed) -> f64 {
    2.0 * (a.drift() + b.drift())
}

/// One contact for the whole of an overlap in which no features face each other, as if a body lies inside the other
/// or passes right through it. `None` if the bodies only touch.
fn way_out(a: Posed, b: Posed) -> Result<Option<ContactPoint>> {
    let vector = separate(a, b, &SeparateOptions::default())?.vector;
    Ok(vector.try_normalize(0.0).map(|normal| {
        ContactPoint::new(distance(a, b).point_a - vector / 2.0, normal, -vector.norm(), [u64::MAX; 2])
    }))
}
