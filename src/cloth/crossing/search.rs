//! Finds the intersecting faces: those that share a vertex in its fan, and all others in the tree.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::CheckOptions;
use super::slabs::Slabs;
use crate::bvh::oriented::BoxTree;
use crate::cloth::Culling;
use crate::cloth::culling::{Fans, Patches, Wedge};
use crate::cloth::objects::{Objects, corners};
use crate::cloth::tree::{Tree, UNLABELLED, Window};
use crate::cloth::watch::Watch;
use crate::geometry::lanes::set_bits;
use crate::narrow::adjacent::fan_faces_intersect;
use crate::narrow::triangles;
use crate::{Aabb, Point, Result};

const VERTICES_IN_JOB: usize = 512;

/// Up to this many faces around a vertex, testing every two is quicker than building a tree.
const SMALL_FAN: usize = 48;

/// Building the patches costs what they save in several frames, so a short sequence goes without.
const FRAMES_BEFORE_CONES: usize = 8;
/// Cones save time if at least this fraction of the fans lies within a cleared patch.
const LEAST_CLEARED: f64 = 0.8;
/// A prime, so as not to keep in step with the rows of a grid.
const SAMPLING_STRIDE: usize = 13;
/// After a frame in which they did not, they are skipped for this many.
const SKIPPED_FRAMES: usize = 32;

/// The structures that checks reuse from frame to frame.
#[derive(Clone, Debug, Default)]
pub(in crate::cloth) struct Checker {
    tree: Tree<1>,
    fans: Option<Fans>,
    patches: Option<Patches>,
    frames: usize,
    /// [`Culling::Auto`] takes no cones before this frame.
    skips_cones_until: usize,
}

#[derive(Default)]
struct Found {
    pairs: Vec<[u32; 2]>,
    tests: usize,
}

impl Found {
    /// Without the pairs that groups ignore.
    fn heeded(mut self, objects: &Objects) -> Self {
        if !objects.groups.is_empty() {
            let face = |index: u32| &objects.faces[index as usize];
            self.pairs.retain(|&[a, b]| !objects.groups.ignores(face(a), face(b)));
        }
        self
    }
}

impl Checker {
    pub(super) fn labels(&mut self, objects: &Objects, vertices: &[Point]) -> Vec<u32> {
        let (faces, count) = (objects.cloth(), objects.cloth_vertices);
        let fans = self.fans.get_or_insert_with(|| Fans::new(faces, count));
        self.patches.get_or_insert_with(|| Patches::new(faces, fans, count)).labels(faces, vertices)
    }

    /// Whether a face of the cloth uses `vertex`, once [`Self::pairs`] has run.
    pub(super) fn uses(&self, vertex: usize) -> bool {
        self.fans.as_ref().is_some_and(|fans| !fans.around(vertex).is_empty())
    }

    /// The pairs, with those near each other together, and the number of tests. `still` says whether the
    /// obstacles are where they were in the last call.
    pub(super) fn pairs(
        &mut self,
        objects: &Objects,
        (vertices, still): (&[Point], bool),
        options: &CheckOptions,
    ) -> Result<(Vec<[u32; 2]>, usize)> {
        self.frames += 1;
        let cones_are_due = self.frames > FRAMES_BEFORE_CONES.max(self.skips_cones_until);
        let takes_cones =
            options.culling == Culling::Cones || options.culling == Culling::Auto && cones_are_due;
        let labels = if takes_cones { self.labels(objects, vertices) } else { Vec::new() };
        let (fans, _) = rayon::join(
            || &*self.fans.get_or_insert_with(|| Fans::new(objects.cloth(), objects.cloth_vertices)),
            || self.tree.fit((objects, &objects.faces), [vertices], still, &labels),
        );
        let count = objects.cloth_vertices;
        let search = Search { vertices, labels: &labels, culls: options.culling != Culling::None };
        if takes_cones && !search.is_mostly_cleared(fans, count) {
            self.skips_cones_until = self.frames + SKIPPED_FRAMES;
        }
        let near = (0..count).into_par_iter().step_by(VERTICES_IN_JOB).with_max_len(1);
        let far = Tree::<1>::jobs(objects.cloth_faces);
        let watch = Watch::new(&options.progress, "checking", near.len() + far.len());
        let near = near.map(|from| {
            watch.run(|| search.in_fans(fans, from..count.min(from + VERTICES_IN_JOB)).heeded(objects))
        });
        let spare: Vec<Mutex<Option<Slabs>>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::new(None)).collect();
        let far = far.map(|leaves| {
            let own = &spare[rayon::current_thread_index().unwrap_or(0) % spare.len()];
            watch.run(|| {
                let mut own = own.lock().unwrap_or_else(PoisonError::into_inner);
                let slabs = own.get_or_insert_with(|| Slabs::new(&self.tree, &objects.faces));
                search.in_tree(&self.tree, &objects.faces, slabs, leaves).heeded(objects)
            })
        });
        if options.first {
            let first = |found: Found| found.pairs.into_iter().min();
            let pair = far.find_map_first(first).or_else(|| near.find_map_first(first));
            return watch.finish((pair.into_iter().collect(), 0));
        }
        let (far, near): (Vec<Found>, Vec<Found>) = rayon::join(|| far.collect(), || near.collect());
        let all = || far.iter().chain(&near);
        let pairs = all().map(|found| &found.pairs[..]).collect::<Vec<_>>().concat();
        watch.finish((pairs, all().map(|found| found.tests).sum()))
    }
}

struct Search<'a> {
    vertices: &'a [Point],
    labels: &'a [u32],
    culls: bool,
}

impl Search<'_> {
    /// Whether a fan lies within one cleared patch.
    #[inline]
    fn is_in_patch(&self, fan: &[Wedge]) -> bool {
        let mut labels = fan.iter().map(|wedge| self.labels.get(wedge.face() as usize));
        let first = labels.next().flatten();
        first.is_some_and(|&label| label != UNLABELLED) && labels.all(|label| label == first)
    }

    /// Whether [`LEAST_CLEARED`] of a sample of the fans of `count` vertices lie within cleared patches.
    fn is_mostly_cleared(&self, fans: &Fans, count: usize) -> bool {
        let used = (0..count).map(|vertex| fans.around(vertex)).filter(|fan| !fan.is_empty());
        let sample = used.step_by(SAMPLING_STRIDE);
        sample.clone().filter(|fan| self.is_in_patch(fan)).count() as f64
            >= LEAST_CLEARED * sample.count() as f64
    }

    fn in_tree(&self, tree: &Tree<1>, faces: &[[u32; 3]], slabs: &mut Slabs, leaves: Range<usize>) -> Found {
        let (mut found, mut overlaps, level) = (Found::default(), Vec::new(), crate::simd::level());
        for leaf in leaves {
            tree.overlaps(level, leaf, Window::TOUCHING, &mut overlaps);
            found.tests += slabs.filter(level, leaf, &mut overlaps);
            for overlap in &overlaps {
                for pair in set_bits(overlap.mask).map(|bit| tree.pair(leaf, overlap.leaf, bit)) {
                    let a = corners(self.vertices, faces[pair[0] as usize]);
                    let b = corners(self.vertices, faces[pair[1] as usize]);
                    if triangles::intersect(&a, &b) {
                        found.pairs.push(pair);
                    }
                }
            }
        }
        found
    }

    fn in_fans(&self, fans: &Fans, vertices: Range<usize>) -> Found {
        let (mut found, mut spokes) = (Found::default(), Vec::new());
        for vertex in vertices {
            let fan = fans.around(vertex);
            if self.is_in_patch(fan) || self.culls && fans.is_clear(vertex, self.vertices, &mut spokes) {
                continue;
            }
            for_each_candidate(self.vertices, vertex, fan, |one, other| {
                // Faces that share more are taken at the lowest vertex that they share.
                let (rim, other_rim) = (one.rim(), other.rim());
                if rim.iter().any(|end| (*end as usize) < vertex && other_rim.contains(end)) {
                    return;
                }
                found.tests += 1;
                if fan_faces_intersect(self.vertices, vertex as u32, rim, other_rim) {
                    found.pairs.push([one.face().min(other.face()), one.face().max(other.face())]);
                }
            });
        }
        found
    }
}

/// Visits once each two faces around `apex` that may intersect.
///
/// A ray from the apex through another common point leaves one of the faces first, on the edge opposite the
/// apex. That edge touches the other face, so in a large fan each such edge is sought in an OBB tree.
fn for_each_candidate(vertices: &[Point], apex: usize, fan: &[Wedge], mut visit: impl FnMut(&Wedge, &Wedge)) {
    if fan.len() <= SMALL_FAN {
        for (place, one) in fan.iter().enumerate() {
            fan[..place].iter().for_each(|other| visit(one, other));
        }
        return;
    }
    let triangles = fan.iter().map(|wedge| corners(vertices, [apex as u32, wedge.rim()[0], wedge.rim()[1]]));
    let tree = BoxTree::new(triangles.clone(), &Aabb::around(triangles.clone().flatten()));
    let mut pairs = Vec::new();
    for (one, [_, from, to]) in triangles.enumerate() {
        let note = |other: usize| {
            pairs.extend((one != other).then_some([one.max(other), one.min(other)]));
            false
        };
        tree.find_on_segment([&from, &to], |_| false, note);
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().for_each(|[one, other]| visit(&fan[one], &fan[other]));
}
