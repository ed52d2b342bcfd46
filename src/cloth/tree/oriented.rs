//! Oriented bounding boxes (OBBs) for the nodes of the tree, where a mesh has long slivers or large fans.
//!
//! The AABB of a sliver that runs across the axes overlaps those of many neighbours, and all faces around a
//! vertex overlap in any kind of box. Both give quadratically many pairs, which a second test on each node
//! removes. A face's hub is a corner of high valence, and its rim is the edge opposite.
//!
//! A box keeps its axes at all moments, so an axis that separates two boxes at both ends of a step,
//! in the same order, separates their faces throughout.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u32x8};
use rayon::prelude::*;

use super::boxes::{Lanes, Triangles, WIDTH};
use super::node::splat_lane;
use super::rounding::{Rounded, greater, lesser};
use super::slivers::NO_HUB;
use crate::Vector;
use crate::geometry::lanes::Vector8;

/// A box's part of the error of a gap, as a fraction of m, the 1-norm of its farthest corner in its own axes.
/// In units of 2⁻²⁴ m, rounding the vertices and fitting cost 14 along each of three axes, so 25 along any.
/// The test on the worst axis, the cross product, costs 30 more. This is 64.
const GAP_ERROR: f32 = 32.0 * f32::EPSILON;

/// Fewer leaves than this are not worth a second thread.
const GRAIN: usize = 256;

/// The least and the greatest projection, by moment and axis.
type Intervals<const TIMES: usize> = [[[Lanes; 2]; 3]; TIMES];
/// A node's level, and its index there.
type Place = (usize, usize);

/// A node of OBBs for each node of AABBs.
#[derive(Clone, Debug, Default)]
pub(super) struct Oriented<const TIMES: usize> {
    faces: Vec<Vec<ObbNode<TIMES>>>,
    /// Around the edge of each face that is opposite its hub. Only searches for features have them.
    rims: Option<Rims<TIMES>>,
}

#[derive(Clone, Debug, Default)]
struct Rims<const TIMES: usize> {
    /// Each face with its hub moved onto another corner.
    triangles: Vec<Triangles<TIMES>>,
    levels: Vec<Vec<ObbNode<TIMES>>>,
}

/// The corners and the hub of the face at a place in the tree's order.
type FaceAt<'a> = &'a (dyn Fn(usize) -> ([u32; 3], u32) + Sync);

impl<const TIMES: usize> Oriented<TIMES> {
    pub fn with_rims() -> Self {
        Self { faces: Vec::new(), rims: Some(Rims::default()) }
    }

    /// Refits the first `stale` leaves, and the boxes above them.
    pub fn refit(&mut self, triangles: &[Triangles<TIMES>], face_at: FaceAt, stale: usize, depth: usize) {
        refit(&mut self.faces, triangles, face_at, stale, depth);
        let has_hubs = || self.faces[0].iter().any(|leaf| leaf.hubs != [NO_HUB; WIDTH]);
        let Some(rims) = self.rims.as_mut().filter(|_| has_hubs()) else { return };
        rims.triangles.resize(triangles.len(), triangles[0]);
        for (leaf, rim) in rims.triangles[..stale].iter_mut().enumerate() {
            *rim = triangles[leaf];
            for lane in 0..WIDTH {
                let (face, hub) = face_at(leaf * WIDTH + lane);
                let other = face.iter().position(|&vertex| vertex != hub).unwrap_or(0);
                for corner in (0..3).filter(|&corner| face[corner] == hub) {
                    for corners in rim.iter_mut() {
                        (0..3).for_each(|k| corners[corner][k][lane] = corners[other][k][lane]);
                    }
                }
            }
        }
        refit(&mut rims.levels, &rims.triangles, face_at, stale, depth);
    }

    /// Those of a node's `lanes` that may come within `margin` of one lane of another node.
    ///
    /// Faces with one hub are left out of a check, where the search of fans has them. Otherwise, two
    /// of their features that share no vertex cannot both hold the hub, so one lies on a rim.
    #[inline(always)]
    pub fn filter<S: Simd>(
        &self,
        simd: S,
        margin: f32,
        lanes: u64,
        eight: Place,
        one: Place,
        lane: usize,
    ) -> u64 {
        let (faces, face) = (&self.faces[eight.0][eight.1], &self.faces[one.0][one.1]);
        let hub = face.hubs[lane];
        let same_hub = u32x8::load_array_ref(simd, &faces.hubs).simd_eq(hub).to_bitmask();
        let adjacent = if hub == NO_HUB { 0 } else { lanes & same_hub };
        let mut kept = 0;
        if lanes != adjacent {
            kept = lanes & !adjacent & faces.meets(simd, margin, face, lane);
        }
        if let Some(Rims { levels, .. }) = &self.rims
            && adjacent != 0
        {
            let (rims, rim) = (&levels[eight.0][eight.1], &levels[one.0][one.1]);
            kept |= adjacent & (rims.meets(simd, margin, face, lane) | faces.meets(simd, margin, rim, lane));
        }
        kept
    }
}

/// Eight OBBs. Unused lanes repeat the last.
#[derive(Clone, Debug)]
#[repr(align(32))]
struct ObbNode<const TIMES: usize> {
    /// Right-handed, with the first along a sliver.
    axes: [[Lanes; 3]; 3],
    centers: [[Lanes; 3]; TIMES],
    halves: [[Lanes; 3]; TIMES],
    /// What each box adds to the sum of two projected radii for its error.
    padding: Lanes,
    /// The hub of all faces in a box, or [`NO_HUB`].
    hubs: [u32; WIDTH],
}

/// From the leaves up. Each box is fitted to the faces themselves, on the axes of its longest child.
fn refit<const TIMES: usize>(
    levels: &mut Vec<Vec<ObbNode<TIMES>>>,
    triangles: &[Triangles<TIMES>],
    face_at: FaceAt,
    mut stale: usize,
    depth: usize,
) {
    let simd_level = crate::simd::level();
    levels.resize(depth, Vec::new());
    levels[0].resize(triangles.len(), ObbNode::BLANK);
    let leaves = levels[0][..stale].par_iter_mut().zip(triangles).enumerate();
    leaves.with_min_len(GRAIN).for_each(|(leaf, (node, triangles))| {
        for lane in 0..WIDTH {
            let corners = triangles[0].each_ref().map(|[x, y, z]| [x[lane], y[lane], z[lane]]);
            set_lane(&mut node.axes, lane, triangle_axes(corners));
            node.hubs[lane] = face_at(leaf * WIDTH + lane).1;
        }
        let intervals =
            dispatch!(simd_level, simd => project(simd, &node.axes, std::slice::from_ref(triangles)));
        (0..WIDTH).for_each(|lane| node.set_extent(lane, &intervals));
    });
    for level in 0..depth - 1 {
        let (span, (below, above)) = (WIDTH.pow(level as u32), levels.split_at_mut(level + 1));
        let (children, nodes) = (&below[level], &mut above[0]);
        nodes.resize(children.len().div_ceil(WIDTH), ObbNode::BLANK);
        let nodes = nodes[..stale.div_ceil(WIDTH)].par_iter_mut().enumerate();
        nodes.with_min_len(GRAIN.div_ceil(WIDTH * span)).for_each(|(place, node)| {
            let indices = (0..WIDTH).map(|lane| (place * WIDTH + lane).min(children.len() - 1));
            for (lane, index) in indices.enumerate().filter(|&(_, index)| index < stale) {
                let (child, below) = (&children[index], &triangles[index * span..]);
                let longest = (0..WIDTH).max_by_key(|&k| child.halves[0][0][k].to_bits()).unwrap_or(0);
                let own = child.axes.map(|axis| axis.map(|lanes| lanes[longest]));
                let (own_in_all, below) =
                    (own.map(|axis| axis.map(|c| [c; WIDTH])), &below[..span.min(below.len())]);
                let mut intervals = dispatch!(simd_level, simd => project(simd, &own_in_all, below));
                for [lows, highs] in intervals.as_flattened_mut() {
                    lows[lane] = lows.iter().copied().fold(f32::INFINITY, lesser);
                    highs[lane] = highs.iter().copied().fold(f32::NEG_INFINITY, greater);
                }
                set_lane(&mut node.axes, lane, own);
                node.hubs[lane] = if child.hubs == [child.hubs[0]; WIDTH] { child.hubs[0] } else { NO_HUB };
                node.set_extent(lane, &intervals);
            }
        });
        stale = stale.div_ceil(WIDTH);
    }
}

#[inline(always)]
fn set_lane(vectors: &mut [[Lanes; 3]; 3], lane: usize, values: [[f32; 3]; 3]) {
    for (lanes, &value) in vectors.as_flattened_mut().iter_mut().zip(values.as_flattened()) {
        lanes[lane] = value;
    }
}

/// Along the longest edge, across it, and along the normal. They are orthonormal for any corners.
#[inline]
fn triangle_axes(corners: [Rounded; 3]) -> [[f32; 3]; 3] {
    let [a, b, c] = corners.map(|[x, y, z]| Vector::new(x.into(), y.into(), z.into()));
    let longer = |u: Vector, v: Vector| if u.norm_squared() > v.norm_squared() { u } else { v };
    let x = longer(longer(b - a, c - b), a - c).try_normalize(0.0).unwrap_or_else(Vector::x);
    let y = (b - a)
        .cross(&(c - a))
        .cross(&x)
        .try_normalize(1e-9 * (b - a).norm_squared().max((c - a).norm_squared()));
    let y = y.unwrap_or_else(|| Vector::ith(x.iamin(), 1.0).cross(&x).normalize());
    [x, y, x.cross(&y)].map(|axis| [axis.x as f32, axis.y as f32, axis.z as f32])
}

/// For each lane, the intervals that its triangles cover on its axes.
#[inline(always)]
fn project<S: Simd, const TIMES: usize>(
    simd: S,
    axes: &[[Lanes; 3]; 3],
    triangles: &[Triangles<TIMES>],
) -> Intervals<TIMES> {
    let mut intervals = [[[[0.0; WIDTH]; 2]; 3]; TIMES];
    for (time, intervals) in intervals.iter_mut().enumerate() {
        let mut ends = [[f32x8::splat(simd, f32::INFINITY), f32x8::splat(simd, f32::NEG_INFINITY)]; 3];
        for triangles in triangles {
            for corner in &triangles[time] {
                for ([low, high], axis) in ends.iter_mut().zip(axes) {
                    let height = Vector8::load(simd, corner).dot(Vector8::load(simd, axis));
                    (*low, *high) = (low.min(height), high.max(height));
                }
            }
        }
        for (interval, [low, high]) in intervals.iter_mut().zip(ends) {
            *interval = [low.to_array(), high.to_array()];
        }
    }
    intervals
}

impl<const TIMES: usize> ObbNode<TIMES> {
    const BLANK: Self = Self {
        axes: [[[0.0; WIDTH]; 3]; 3],
        centers: [[[0.0; WIDTH]; 3]; TIMES],
        halves: [[[0.0; WIDTH]; 3]; TIMES],
        padding: [0.0; WIDTH],
        hubs: [NO_HUB; WIDTH],
    };

    /// Makes a box span the intervals on its axes.
    #[inline(always)]
    fn set_extent(&mut self, lane: usize, intervals: &Intervals<TIMES>) {
        self.padding[lane] = 0.0;
        for (time, intervals) in intervals.iter().enumerate() {
            let (mut center, mut magnitude) = ([0.0; 3], 1e-30);
            for (i, [low, high]) in intervals.iter().enumerate() {
                let (low, high) = (low[lane], high[lane]);
                (0..3).for_each(|k| center[k] += self.axes[i][k][lane] * ((low + high) / 2.0));
                self.halves[time][i][lane] = (high - low) / 2.0;
                magnitude += greater(-low, high);
            }
            (0..3).for_each(|k| self.centers[time][k][lane] = center[k]);
            self.padding[lane] = greater(self.padding[lane], GAP_ERROR * magnitude);
        }
    }

    /// The lanes that no axis separates from one lane of `other`. The axes are the six face normals, and the
    /// cross product of the two first axes (Gottschalk, Lin and Manocha 1996).
    #[inline(always)]
    fn meets<S: Simd>(&self, simd: S, margin: f32, other: &Self, lane: usize) -> u64 {
        let zero = f32x8::splat(simd, 0.0);
        let (mut axes, mut cosines) = ([Vector8([zero; 3]); 6], [[zero; 3]; 3]);
        for i in 0..3 {
            (axes[i], axes[3 + i]) =
                (Vector8::load(simd, &self.axes[i]), splat_lane(simd, &other.axes[i], lane));
        }
        for i in 0..3 {
            for j in 0..3 {
                cosines[i][j] = axes[i].dot(axes[3 + j]);
            }
        }
        let padding = f32x8::load_array_ref(simd, &self.padding) + (other.padding[lane] + margin);
        // The least gap over the moments, on each side of each axis.
        let mut gaps = [[f32x8::splat(simd, f32::INFINITY); 2]; 7];
        for time in 0..TIMES {
            let between =
                Vector8::load(simd, &self.centers[time]) - splat_lane(simd, &other.centers[time], lane);
            let (own, theirs) =
                (Vector8::load(simd, &self.halves[time]), splat_lane(simd, &other.halves[time], lane));
            let (mut offsets, mut radii) = ([zero; 7], [zero; 7]);
            for i in 0..3 {
                (offsets[i], offsets[3 + i]) = (axes[i].dot(between), axes[3 + i].dot(between));
                (radii[i], radii[3 + i]) = (own[i], theirs[i]);
                for j in 0..3 {
                    radii[i] += cosines[i][j].abs() * theirs[j];
                    radii[3 + i] += cosines[j][i].abs() * own[j];
                }
            }
            offsets[6] = offsets[2] * cosines[1][0] - offsets[1] * cosines[2][0];
            radii[6] = (own[1] * cosines[2][0].abs() + own[2] * cosines[1][0].abs())
                + (theirs[1] * cosines[0][2].abs() + theirs[2] * cosines[0][1].abs());
            for (k, [ahead, behind]) in gaps.iter_mut().enumerate() {
                (*ahead, *behind) = (ahead.min(offsets[k] - radii[k]), behind.min(-offsets[k] - radii[k]));
            }
        }
        let mut widest = zero;
        for &gap in gaps.as_flattened() {
            widest = widest.max(gap);
        }
        widest.simd_le(padding).to_bitmask()
    }
}
