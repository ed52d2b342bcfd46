//! Joins faces into consistently oriented patches.
//!
//! Where parts are flush, four or more faces meet at an edge, and each must be paired with the one of its
//! own part: only then can a part that is inside out be turned without its neighbour. The surest evidence is
//! used first: the file's own indices, then what is left once closed patches cancel, then the radial order.

use std::f64::consts::TAU;

use crate::geometry::triangle;
use crate::mesh::topology::{HalfEdge, Sets, Topology};
use crate::{Mesh, Vector};

/// How often the non-manifold edges are searched for a forced pair, before the radial order is used.
const FORCING_ROUNDS: usize = 4;

/// Faces at a wider angle than this, in radians, never coincide, however narrow they are.
const MAX_COINCIDENT_ANGLE: f64 = 0.1;

pub(super) struct Patches {
    /// Each face's patch.
    pub sets: Sets,
    /// For each face: 1 if it agrees with most of its patch's area, -1 if not, 0 if it is left out.
    pub signs: Vec<i8>,
    /// If some faces could only be paired by a guess, the signs as they were before it.
    pub signs_before_guessing: Option<Vec<i8>>,
}

/// An edge and the half-edges around it that have no partner yet.
type OpenEdge = ([u32; 2], Vec<HalfEdge>);

impl Patches {
    pub fn new(mesh: &Mesh, topology: &Topology) -> Self {
        let (mut sets, mut open) = (Sets::new(mesh.faces().len()), Vec::new());
        topology.for_each_edge(|edge, star| match star {
            [_] => {}
            [a, b] => pair(&mut sets, *a, *b),
            _ => open.push((edge, star.to_vec())),
        });
        if !open.is_empty() {
            pair_by_own_indices(mesh, &mut open, &mut sets);
            pair_all_forced(&mut open, &mut sets);
        }
        let mut signs = majority_signs(mesh, topology, &mut sets);
        let mut signs_before_guessing = None;
        if !open.is_empty() {
            let has_guessed = pair_by_geometry(mesh, open, &mut sets);
            let before = std::mem::replace(&mut signs, majority_signs(mesh, topology, &mut sets));
            signs_before_guessing = has_guessed.then_some(before);
        }
        Self { sets, signs, signs_before_guessing }
    }
}

fn majority_signs(mesh: &Mesh, topology: &Topology, sets: &mut Sets) -> Vec<i8> {
    let count = mesh.faces().len();
    let mut signs =
        Vec::from_iter((0..count).map(|face| i8::from(topology.kept[face]) * sign_in(sets, face).1));
    if signs.contains(&-1) {
        let mut votes = vec![0.0; count];
        for (face, corners) in mesh.triangles().enumerate() {
            votes[sets.find(face).0] += f64::from(signs[face]) * triangle::area(&corners);
        }
        (0..count).filter(|&face| votes[sets.find(face).0] < 0.0).for_each(|face| signs[face] *= -1);
    }
    signs
}

/// Neighbours agree in orientation if they run along their common edge in opposite directions.
fn pair(sets: &mut Sets, a: HalfEdge, b: HalfEdge) {
    sets.join(a.face(), b.face(), a.direction() == b.direction());
}

/// A face's patch, and its orientation against that patch's first face.
fn sign_in(sets: &mut Sets, face: usize) -> (usize, i8) {
    let (patch, flipped) = sets.find(face);
    (patch, if flipped { -1 } else { 1 })
}

/// Pairs two faces if they are the only ones at an edge that the mesh's own indices connect.
fn pair_by_own_indices(mesh: &Mesh, edges: &mut [OpenEdge], sets: &mut Sets) {
    let mut parts = Sets::new(mesh.vertices().len());
    for [a, b, c] in mesh.faces().iter().map(|face| face.map(|v| v as usize)) {
        parts.join(a, b, false);
        parts.join(a, c, false);
    }
    let mut part = |half_edge: &HalfEdge| parts.find(mesh.faces()[half_edge.face()][0] as usize).0;
    for (_, star) in edges {
        star.sort_by_key(&mut part);
        for group in star.chunk_by(|a, b| part(a) == part(b)) {
            if let [a, b] = group {
                pair(sets, *a, *b);
            }
        }
    }
}

/// Pairs faces in radial order, and returns whether that took a guess or left an odd number at an edge.
///
/// Coincident patches with one area and centroid can stand in for each other, so any choice between them is
/// right. They go first, and mostly force the rest.
fn pair_by_geometry(mesh: &Mesh, mut edges: Vec<OpenEdge>, sets: &mut Sets) -> bool {
    let patches: Vec<(usize, i8)> = (0..mesh.faces().len()).map(|face| sign_in(sets, face)).collect();
    let mut moments = vec![(0.0, Vector::zeros()); patches.len()];
    for (corners, &(patch, _)) in mesh.triangles().zip(&patches) {
        let area = triangle::area(&corners);
        moments[patch].0 += area;
        moments[patch].1 += (triangle::centroid(&corners) - mesh.bounds().min) * area;
    }
    let is_safe = |pair: &[Spoke; 2]| {
        let [a, b] = pair.each_ref().map(|spoke| moments[patches[spoke.half_edge.face()].0]);
        pair[0].bundle != pair[1].bundle
            || ((a.0 - b.0).abs() <= 0.01 * a.0 && (a.1 / a.0 - b.1 / b.0).norm() <= mesh.hairline())
    };
    edges.retain_mut(|(edge, star)| {
        if !pair_if_forced(star, sets) && star.len() % 2 == 0 {
            let order = radial_order(mesh, *edge, star, &patches);
            if order.array_windows().all(is_safe) {
                pair_radially(&[order], sets);
                star.clear();
            }
        }
        star.len() > 2
    });
    pair_all_forced(&mut edges, sets);
    for (edge, star) in &mut edges {
        if !pair_if_forced(star, sets) && star.len() % 2 == 0 {
            let order = radial_order(mesh, *edge, star, &patches);
            let mut swapped = order.clone();
            swapped.chunk_by_mut(|a, b| a.bundle == b.bundle).for_each(<[Spoke]>::reverse);
            pair_radially(&[order, swapped], sets);
        }
    }
    !edges.is_empty()
}

/// Removes the edges that it settles.
fn pair_all_forced(edges: &mut Vec<OpenEdge>, sets: &mut Sets) {
    (0..FORCING_ROUNDS).for_each(|_| edges.retain_mut(|(_, star)| !pair_if_forced(star, sets)));
}

/// Removes the half-edges that cancel within a patch. If two are left, they are paired. Returns whether
/// that settles the edge.
fn pair_if_forced(star: &mut Vec<HalfEdge>, sets: &mut Sets) -> bool {
    star.sort_by_key(|half_edge| sets.find(half_edge.face()).0);
    let mut open: Vec<((usize, i8), HalfEdge)> = Vec::new();
    for half_edge in star.drain(..) {
        let (patch, sign) = sign_in(sets, half_edge.face());
        let direction = sign * half_edge.direction();
        if open.pop_if(|last| last.0 == (patch, -direction)).is_none() {
            open.push(((patch, direction), half_edge));
        }
    }
    star.extend(open.into_iter().map(|entry| entry.1));
    if let [a, b] = star[..] {
        pair(sets, a, b);
    }
    star.len() <= 2
}

/// A face around an edge.
#[derive(Clone)]
struct Spoke {
    half_edge: HalfEdge,
    /// That of its normal around the edge, for the orientation that runs from the lower vertex.
    angle: f64,
    /// How far a hairline can turn it.
    uncertainty: f64,
    /// Coincident faces have the same.
    bundle: usize,
}

/// The faces in order around the edge. Rounding would order coincident ones differently from edge to edge.
/// Instead, the one in the earliest patch always bounds the wedge behind that patch.
fn radial_order(mesh: &Mesh, edge: [u32; 2], star: &[HalfEdge], patches: &[(usize, i8)]) -> Vec<Spoke> {
    let axis = (mesh.vertices()[edge[1] as usize] - mesh.vertices()[edge[0] as usize]).normalize();
    let x = axis.cross(&Vector::ith(axis.iamin(), 1.0));
    let y = axis.cross(&x);
    let spoke = |&half_edge: &HalfEdge| {
        let corners = mesh.triangle(half_edge.face());
        let normal = triangle::vector_area(&corners) * f64::from(half_edge.direction());
        let height =
            corners.iter().map(|corner| (corner - corners[0]).cross(&axis).norm()).fold(0.0, f64::max);
        let uncertainty = (mesh.hairline() / height).min(MAX_COINCIDENT_ANGLE / 2.0);
        Spoke { half_edge, angle: libm::atan2(normal.dot(&y), normal.dot(&x)), uncertainty, bundle: 0 }
    };
    let mut spokes: Vec<Spoke> = star.iter().map(spoke).collect();
    spokes.sort_by(|a, b| a.angle.total_cmp(&b.angle));
    let coincide =
        |a: &Spoke, b: &Spoke| (b.angle - a.angle).rem_euclid(TAU) <= a.uncertainty + b.uncertainty;
    let count = spokes.len();
    let start = (0..count).find(|&k| !coincide(&spokes[(k + count - 1) % count], &spokes[k]));
    spokes.rotate_left(start.unwrap_or(0));

    for k in 1..count {
        spokes[k].bundle = spokes[k - 1].bundle + usize::from(!coincide(&spokes[k - 1], &spokes[k]));
    }
    spokes.sort_by_key(|spoke| {
        // A face that runs from the lower vertex has the smaller angles behind it.
        let (patch, sign) = patches[spoke.half_edge.face()];
        (spoke.bundle, i64::from(sign * spoke.half_edge.direction()) * (patch as i64 - patches.len() as i64))
    });
    spokes
}

/// Pairs an even number of faces with their neighbours in one of some radial orders. Solid and empty wedges
/// alternate, so each order offers two ways. The best pairs the fewest coincident faces, since the wedge
/// between those is empty, then the fewest that disagree as given, and then those nearest in the file.
fn pair_radially(orders: &[Vec<Spoke>], sets: &mut Sets) {
    let ways = orders.iter().flat_map(|order| {
        [0, 1]
            .map(|first| (first..order.len()).step_by(2).map(|k| [&order[k], &order[(k + 1) % order.len()]]))
    });
    let cost = |[a, b]: [&Spoke; 2]| {
        let (coincide, [a, b]) = (a.bundle == b.bundle, [a.half_edge, b.half_edge]);
        [coincide.into(), (a.direction() == b.direction()).into(), a.face().abs_diff(b.face())]
    };
    let best =
        ways.min_by_key(|way| [0, 1, 2].map(|k| way.clone().map(|spokes| cost(spokes)[k]).sum::<usize>()));
    best.into_iter().flatten().for_each(|[a, b]| pair(sets, a.half_edge, b.half_edge));
}
