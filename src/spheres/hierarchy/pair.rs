//! The simultaneous descent of two hierarchies.
//!
//! A step opens both spheres of a pair, unless one is much the smaller. It finds the children of the first that
//! come near the second, and tests each against the second's eight. The `f32` lanes only filter, and `f64` decides.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use super::{Group, Hierarchy, LEAF, MAX_DEPTH};
use crate::Pose;
use crate::bvh::push_least_last;
use crate::geometry::lanes::{Vector8, set_bits};

/// The error of a gap in `f32`, in a unit that both bodies lie within. Storing, turning and subtracting two
/// centres cost under 24 units of rounding (2⁻²⁴), and the radii and the norm under 16.
const GAP_ERROR: f32 = 32.0 * f32::EPSILON;

/// A sphere is not opened while the other, which can be, is this many times as large.
const SIZE_RATIO: f32 = 6.0;

/// Takes the lanes of both hierarchies into the frame of the second, and into a unit that they share.
struct SharedFrame {
    /// For the first one's centres. It includes their scale.
    rotation: [[f32; 3]; 3],
    translation: [f32; 3],
    scales: [f32; 2],
}

impl Hierarchy {
    /// As [`visit_near`](Self::visit_near), for the pairs of a sphere of each hierarchy. The reach must not be
    /// negative. Nothing is allocated.
    #[inline]
    pub fn visit_near_pairs(
        sides: [&Self; 2],
        poses: [&Pose; 2],
        reach: f64,
        mut visit: impl FnMut([usize; 2], f64) -> Option<f64>,
    ) -> Option<()> {
        dispatch!(sides[0].level, simd => descend(simd, sides, poses, reach, &mut visit))
    }
}

#[inline(always)]
fn descend<S: Simd>(
    simd: S,
    sides: [&Hierarchy; 2],
    poses: [&Pose; 2],
    mut reach: f64,
    visit: &mut impl FnMut([usize; 2], f64) -> Option<f64>,
) -> Option<()> {
    let offset_and_gap = |[a, b]: [u32; 2]| {
        let (a, b) = (&sides[0].nodes[a as usize].sphere, &sides[1].nodes[b as usize].sphere);
        let offset = poses[0].place(&a.center) - poses[1].place(&b.center);
        (offset, offset.norm() - (a.radius + b.radius))
    };
    let (offset, root_gap) = offset_and_gap([0, 0]);
    if root_gap > reach {
        return Some(());
    }
    let units = [sides[0].unit(), sides[1].unit()];
    let per_unit = 1.0 / (root_gap + 2.0 * (units[0] + units[1]));
    let frame = SharedFrame {
        rotation: (poses[0].rotation().tr_mul(poses[1].rotation()) * (units[0] * per_unit)).cast().into(),
        translation: (poses[1].rotation().tr_mul(&offset) * per_unit).cast().into(),
        scales: [(units[0] * per_unit) as f32, (units[1] * per_unit) as f32],
    };
    // No gap is above 1.
    let in_lanes = |reach: f64| (reach * per_unit).min(1.0) as f32 + GAP_ERROR;
    let mut limit = in_lanes(reach);
    // A step goes down a level on one side or both, and leaves at most 7 or 63 pairs behind.
    let mut stack = ArrayVec::<(f32, [u32; 2]), { 64 * MAX_DEPTH }>::new();
    stack.push((0.0, [0, 0]));
    while let Some((key, nodes)) = stack.pop() {
        if key > limit {
            continue;
        }
        let held = [&sides[0].groups[nodes[0] as usize / 8], &sides[1].groups[nodes[1] as usize / 8]];
        let lanes = [nodes[0] as usize % 8, nodes[1] as usize % 8];
        let children = [held[0].children[lanes[0]], held[1].children[lanes[1]]];
        let are_leaves = children[0] & children[1] & LEAF != 0;
        // Between distant bodies the lanes lose the detail, so `f64` also prunes the parents that are apart.
        if are_leaves || key > GAP_ERROR {
            let gap = offset_and_gap(nodes).1;
            if gap > reach {
                continue;
            }
            if are_leaves {
                reach = visit([(children[0] ^ LEAF) as usize, (children[1] ^ LEAF) as usize], gap)?;
                limit = in_lanes(reach);
                continue;
            }
        }
        let size = |side: usize| match children[side] & LEAF {
            0 => held[side].radii[lanes[side]] * frame.scales[side],
            _ => -1.0,
        };
        // A sphere that is not opened stays as the one wanted lane of its own group.
        let (mut groups, mut wanted) = (children, [0xff; 2]);
        for side in 0..2 {
            if SIZE_RATIO * size(side) < size(1 - side) {
                (groups[side], wanted[side]) = (nodes[side] / 8, 1 << lanes[side]);
            }
        }
        let first = frame.first(simd, &sides[0].groups[groups[0] as usize]);
        let rows = first.gaps(frame.second_lane(held[1], lanes[1])).simd_le(limit).to_bitmask() & wanted[0];
        if rows == 0 {
            continue;
        }
        let (first, second) = (first.to_arrays(), frame.second(simd, &sides[1].groups[groups[1] as usize]));
        // Bit 8 i + j stands for lane i of the first group and lane j of the second.
        let (mut near, mut keys) = (0, [[0.0; 8]; 8]);
        for i in set_bits(rows).map(|bit| bit % 8) {
            let gaps = second.gaps([first[0][i], first[1][i], first[2][i], first[3][i]]);
            near |= (gaps.simd_le(limit).to_bitmask() & wanted[1]) << (8 * i);
            keys[i] = gaps.to_array();
        }
        let entry = |bit: usize| {
            let (i, j) = (bit / 8 % 8, bit % 8);
            (keys[i][j], [8 * groups[0] + i as u32, 8 * groups[1] + j as u32])
        };
        push_least_last(&mut stack, set_bits(near).map(entry));
    }
    Some(())
}

impl SharedFrame {
    /// A group of the first hierarchy.
    #[inline(always)]
    fn first<S: Simd>(&self, simd: S, group: &Group) -> Spheres8<S> {
        let own = Vector8::load(simd, &group.centers);
        let mut centers = Vector8::splat(simd, self.translation);
        for k in 0..3 {
            centers.0[k] += own.dot(Vector8::splat(simd, self.rotation[k]));
        }
        Spheres8 { centers, radii: f32x8::load_array_ref(simd, &group.radii) * self.scales[0] }
    }

    /// A group of the second.
    #[inline(always)]
    fn second<S: Simd>(&self, simd: S, group: &Group) -> Spheres8<S> {
        let scale = f32x8::splat(simd, self.scales[1]);
        let radii = f32x8::load_array_ref(simd, &group.radii) * scale;
        Spheres8 { centers: Vector8::load(simd, &group.centers) * scale, radii }
    }

    /// One sphere of the second, as x, y, z and radius.
    #[inline(always)]
    fn second_lane(&self, Group { centers: [x, y, z], radii, .. }: &Group, lane: usize) -> [f32; 4] {
        let scale = self.scales[1];
        [x[lane] * scale, y[lane] * scale, z[lane] * scale, radii[lane] * scale]
    }
}

/// Eight spheres in the shared frame.
struct Spheres8<S: Simd> {
    centers: Vector8<S>,
    radii: f32x8<S>,
}

impl<S: Simd> Spheres8<S> {
    #[inline(always)]
    fn gaps(&self, [x, y, z, radius]: [f32; 4]) -> f32x8<S> {
        (self.centers - Vector8::splat(self.radii.simd, [x, y, z])).norm() - (self.radii + radius)
    }

    #[inline(always)]
    fn to_arrays(&self) -> [[f32; 8]; 4] {
        [
            self.centers[0].to_array(),
            self.centers[1].to_array(),
            self.centers[2].to_array(),
            self.radii.to_array(),
        ]
    }
}
