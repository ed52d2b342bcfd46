//! The contacts of surfaces that cross.
//!
//! Each connected overlap is bounded by some faces of each body, and only their features are paired. Most pairs
//! that face each other are still no contact: the left side of a box faces the right side of the one that it is sunk
//! into. Such a pair is dropped because the push of a shallower contact ends it.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::body::{Body, CONE_SLACK, cones_meet};
use super::candidates::{Candidate, Candidates, ContactPoint};
use super::manifold::are_alike;
use crate::bvh::Bvh;
use crate::interference::Segment;
use crate::mesh::{Cone, Sets};
use crate::{Aabb, Point, Vector};

/// A witness point may lie outside the other body by this fraction of the depth, up to this one of that body's diagonal.
const OUTSIDE: f64 = 0.01;
const MOST_OUTSIDE: f64 = 2e-5;

/// A push that tests a deeper contact is half as long as that one's depth, but within these multiples of its own.
const OVERSHOOT: [f64; 2] = [1.05, 2.0];

/// With fewer cones than this on either side, a hierarchy costs more than it saves.
const FEW_CONES: usize = 48;

/// How many vertices of each body tell whether an overlap is deep.
const DEPTH_SAMPLES: usize = 24;

/// The candidates that touch or press, where the surfaces cross in these `segments`.
pub(super) fn pressing(bodies: &[Body; 2], segments: &[Segment], rounding: f64) -> Vec<ContactPoint> {
    let mut candidates =
        Candidates { bodies, rounding, wanted: f64::NEG_INFINITY..=rounding, found: Vec::new() };
    let mut inside = Vec::new();
    for faces in regions(bodies, segments) {
        pair_features(&mut candidates, &faces);
        // Both witness points lie in the overlap, unless a feature has gone right through a thin wall.
        let strays =
            Vec::from_iter(candidates.found.iter().map(|candidate| strays(bodies, candidate, rounding)));
        let allowed = usize::from(!strays.contains(&0));
        let kept = candidates.found.drain(..).zip(strays).filter(|&(_, strays)| strays <= allowed);
        inside.extend(kept.map(|(candidate, _)| candidate));
    }
    without_needless(bodies, inside, rounding)
}

/// From how many of its two witness points a candidate's way to its middle leaves the other body. A sheet holds
/// neither.
fn strays(bodies: &[Body; 2], Candidate { contact, witnesses, .. }: &Candidate, rounding: f64) -> usize {
    let middle = nalgebra::center(&witnesses[0], &witnesses[1]);
    let is_held = |side: usize| {
        let other = &bodies[1 - side];
        let outside = (OUTSIDE * -contact.distance).min(MOST_OUTSIDE * other.posed.mesh.bounds().diagonal());
        [witnesses[side], middle].iter().all(|point| other.holds(point, 2.0 * rounding + outside))
    };
    (0..2).filter(|&side| contact.distance < -rounding && !is_held(side)).count()
}

/// For each connected overlap, the faces of A and of B that bound it.
fn regions(bodies: &[Body; 2], segments: &[Segment]) -> Vec<[Vec<usize>; 2]> {
    // The faces are numbered as they are met.
    let (mut numbers, mut faces) = (HashMap::with_capacity(4 * segments.len()), Vec::new());
    let mut number = |side: usize, face: usize| {
        *numbers.entry((side as u32, face as u32)).or_insert_with(|| {
            faces.push((side, face));
            faces.len() - 1
        })
    };
    let mut links =
        Vec::from_iter(segments.iter().map(|segment| [0, 1].map(|k| number(k, segment.faces[k]))));
    for side in 0..2 {
        for_each_inner_vertex(bodies, side, segments, |vertex| {
            let mut star = bodies[side].features.star(vertex).map(|face| number(side, face));
            let first = star.next().unwrap_or(0);
            links.extend(star.map(|other| [first, other]));
        });
    }
    let mut sets = Sets::new(faces.len());
    links.into_iter().for_each(|[first, second]| sets.join(first, second, false));
    let (mut regions, mut region_of) = (Vec::<[Vec<usize>; 2]>::new(), vec![0; faces.len()]);
    for (index, &(side, face)) in faces.iter().enumerate() {
        let root = sets.find(index).0;
        if root == index {
            region_of[root] = regions.len();
            regions.push(Default::default());
        }
        regions[region_of[root]][side].push(face);
    }
    regions
}

/// Whether one of a sample of the vertices that lie in the other solid is deeper than `depth`.
pub(super) fn is_deeper_than(bodies: &[Body; 2], segments: &[Segment], depth: f64) -> bool {
    (0..2).any(|side| {
        let mut inner = Vec::new();
        for_each_inner_vertex(bodies, side, segments, |vertex| inner.push(vertex));
        let mut sample =
            inner.iter().step_by(1 + inner.len() / DEPTH_SAMPLES).map(|&vertex| bodies[side].vertex(vertex));
        sample.any(|point| bodies[1 - side].is_beyond(&point, depth) && bodies[1 - side].holds(&point, 0.0))
    })
}

/// Visits the vertices of the body `side` that lie behind the other's surface, by a flood fill from the edges that
/// pierce it. Both sides of a sheet count as behind.
fn for_each_inner_vertex(bodies: &[Body; 2], side: usize, segments: &[Segment], mut visit: impl FnMut(u32)) {
    let (own, other) = (&bodies[side], &bodies[1 - side]);
    // For each end of a pierced edge: the edge from there, how far along it is pierced, and whether from behind.
    let mut piercings = Vec::with_capacity(2 * segments.len());
    for end in segments.iter().flat_map(|segment| &segment.ends).filter(|end| end.piercing.owner == side) {
        let is_two_sided = other.features.faces[end.face].is_two_sided;
        let rises = end.side() * other.posed.mesh.solid().facings[end.face];
        let [from, to] = end.edge;
        piercings.push(([from, to], end.parameter, is_two_sided || rises > 0));
        piercings.push(([to, from], 1.0 - end.parameter, is_two_sided || rises < 0));
    }
    piercings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    piercings.dedup_by_key(|piercing| piercing.0);
    let pierced: HashSet<[u32; 2]> = piercings.iter().map(|piercing| piercing.0).collect();
    let mut seen = HashSet::with_capacity(piercings.len());
    let seeds = piercings.iter().filter(|piercing| piercing.2).map(|piercing| piercing.0[0]);
    let mut stack: Vec<u32> = seeds.filter(|&vertex| seen.insert(vertex)).collect();
    while let Some(vertex) = stack.pop() {
        visit(vertex);
        for next in own.features.star(vertex).flat_map(|face| own.posed.mesh.welded_face(face)) {
            if !seen.contains(&next) && !pierced.contains(&[vertex, next]) {
                seen.insert(next);
                stack.push(next);
            }
        }
    }
}

/// Tests the features of these faces of A against those of B whose cones may be opposite.
fn pair_features(candidates: &mut Candidates, faces: &[Vec<usize>; 2]) {
    let bodies = candidates.bodies;
    let features = bodies.each_ref().map(|body| body.features);
    let distinct = |mut indices: Vec<usize>| {
        indices.sort_unstable();
        indices.dedup();
        indices
    };
    let faces_of = |side: usize| faces[side].iter().map(move |&face| &features[side].faces[face]);
    let placed = |side: usize, cone: Cone| bodies[side].placed_cone(side, &cone);
    for side in 0..2 {
        let corners = distinct(faces_of(side).flat_map(|face| face.corners()).collect());
        let cones = [
            corners.iter().map(|&k| placed(side, features[side].corners[k].cone)).collect(),
            faces_of(1 - side).map(|face| placed(1 - side, face.cone())).collect(),
        ];
        for_each_meeting(&cones, |i, j| {
            candidates.add_corner_face(side, &features[side].corners[corners[i]], faces[1 - side][j]);
        });
    }
    let edges = [0, 1].map(|side| distinct(faces_of(side).flat_map(|face| face.edges()).collect()));
    let cones =
        [0, 1].map(|side| edges[side].iter().map(|&k| placed(side, features[side].edges[k].cone)).collect());
    for_each_meeting(&cones, |i, j| {
        candidates.add_edges([&features[0].edges[edges[0][i]], &features[1].edges[edges[1][j]]]);
    });
}

/// Visits the pairs of cones, one of each list, that come within the slack of each other.
fn for_each_meeting([first, second]: &[Vec<Cone>; 2], mut visit: impl FnMut(usize, usize)) {
    let mut test = |i: usize, j: usize| {
        if cones_meet(&first[i], &second[j]) {
            visit(i, j);
        }
    };
    if first.len().min(second.len()) < FEW_CONES {
        return (0..first.len()).for_each(|i| (0..second.len()).for_each(|j| test(i, j)));
    }
    let bounds = |cone: &Cone| Aabb::around([Point::from(cone.axis)]).grown(cone.radius);
    let tree = Bvh::new(second.len(), |j| bounds(&second[j]));
    for (i, cone) in first.iter().enumerate() {
        tree.for_each_overlapping(&bounds(cone).grown(CONE_SLACK), |j| test(i, j));
    }
}

/// Keeps the candidates that no shallower one's push takes out of the overlap.
fn without_needless(bodies: &[Body; 2], mut candidates: Vec<Candidate>, rounding: f64) -> Vec<ContactPoint> {
    candidates.sort_unstable_by(|Candidate { contact: a, .. }, Candidate { contact: b, .. }| {
        b.distance.total_cmp(&a.distance).then(a.id.cmp(&b.id))
    });
    // For each direction, the first normal and the deepest contact so far.
    let (mut deepest, mut kept) = (Vec::<(Vector, ContactPoint)>::new(), Vec::new());
    for candidate @ Candidate { contact, witnesses: [on_a, on_b], .. } in candidates {
        let outlasts = |(_, other): &(Vector, ContactPoint)| {
            let [least, most] = OVERSHOOT.map(|factor| 8.0 * rounding + factor * (-other.distance).max(0.0));
            let push = other.normal * (-contact.distance / 2.0).clamp(least, most);
            are_alike(&other.normal, &contact.normal)
                || bodies[1].holds(&(on_a + push), rounding)
                || bodies[0].holds(&(on_b - push), rounding)
        };
        let is_needed = contact.distance >= -rounding || deepest.iter().rev().all(outlasts);
        if is_needed && candidate.is_on_surface(bodies, rounding) {
            match deepest.iter_mut().find(|(normal, _)| are_alike(normal, &contact.normal)) {
                Some(entry) => entry.1 = contact,
                None => deepest.push((contact.normal, contact)),
            }
            kept.push(contact);
        }
    }
    kept
}
