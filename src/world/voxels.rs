//! A body as bits: the bitmap collision test in three dimensions.

use nalgebra::{Matrix3, Rotation3};

use crate::error::ensure;
use crate::geometry::tolerance::{MIN_SIZE, PLACING_DRIFT};
use crate::mesh::{ROW_LENGTH, SolidKind, VoxelGrid, bit_range};
use crate::{Aabb, Mesh, Point, Pose, Result, Vector};

/// What a voxel is grown by before it is tested against another mask, in voxels.
const VOXEL_PADDING: f64 = 1e-6;

/// The cubes of a grid that a mesh's faces or solid touch. It may report a contact that is none, but never
/// misses one. A soup has no sharp inside, so its mask is its whole box.
///
/// ```
/// use osculate::world::VoxelMask;
/// use osculate::{Point, Pose, shapes};
///
/// let ring = VoxelMask::new(&shapes::builtin("torus")?, 32)?;
/// assert!(ring.contains(&Point::new(1.0, 0.0, 0.0)) && !ring.contains(&Point::origin()));
/// assert!(ring.overlaps(&Pose::identity(), &ring, &"2,0,0".parse()?));
/// # Ok::<(), osculate::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "voxelization")]
pub struct VoxelMask {
    /// The mesh's box. The grid starts at its least corner.
    bounds: Aabb,
    voxel: f64,
    /// The voxels, then blocks of 2 × 2 × 2 of the layer before, down to a single block.
    layers: Vec<Layer>,
}

/// One level of the mask's octree, with a row of bits along x for each y and z.
#[derive(Clone, Debug, PartialEq)]
struct Layer {
    counts: [usize; 3],
    rows: Vec<u128>,
}

impl Layer {
    fn new(counts: [usize; 3]) -> Self {
        Self { counts, rows: vec![0; counts[1] * counts[2]] }
    }

    fn get(&self, [x, y, z]: [usize; 3]) -> bool {
        y < self.counts[1] && self.rows.get(z * self.counts[1] + y).is_some_and(|row| row >> x & 1 == 1)
    }

    /// The cells that a box touches, given in cells, as the first and the last along each axis.
    fn cells(&self, min: Vector, max: Vector) -> Option<[[usize; 2]; 3]> {
        let is_near = (0..3).all(|k| max[k] >= 0.0 && min[k] <= self.counts[k] as f64);
        let cell = |k: usize, position: f64| (position as u32 as usize).min(self.counts[k] - 1);
        is_near.then(|| [0, 1, 2].map(|k| [cell(k, min[k]), cell(k, max[k])]))
    }

    fn any_within(&self, center: Vector, half_extents: Vector) -> bool {
        self.cells(center - half_extents, center + half_extents).is_some_and(|[x, y, z]| {
            let rows = (z[0]..=z[1]).flat_map(|z| &self.rows[z * self.counts[1]..][y[0]..=y[1]]);
            rows.fold(0, |all, row| all | row) & bit_range(x[0], x[1]) != 0
        })
    }

    fn halved(&self) -> Self {
        let mut half = Self::new(self.counts.map(|count| count.div_ceil(2)));
        for (index, row) in self.rows.iter().enumerate() {
            let (y, z) = (index % self.counts[1], index / self.counts[1]);
            let pairs = (0..half.counts[0]).map(|x| u128::from(row >> (2 * x) & 3 != 0) << x);
            half.rows[z / 2 * half.counts[1] + y / 2] |= pairs.sum::<u128>();
        }
        half
    }
}

impl VoxelMask {
    /// A mask with `resolution` voxels, from 1 to 128, along the longest side of the mesh's box.
    pub fn new(mesh: &Mesh, resolution: usize) -> Result<Self> {
        ensure!(
            (1..=ROW_LENGTH).contains(&resolution),
            "the resolution must be from 1 to {ROW_LENGTH}, not {resolution}"
        );
        let bounds = mesh.bounds();
        // Far from the origin a voxel must be large enough for its centre to round to a point within it.
        let voxel = (bounds.extents().max() / resolution as f64)
            .max(PLACING_DRIFT * bounds.magnitude())
            .max(MIN_SIZE);
        let counts = bounds.extents().map(|side| ((side / voxel).ceil() as usize).clamp(1, resolution));
        let counts: [usize; 3] = counts.into();
        let rows = if mesh.solid_kind() == SolidKind::Soup {
            vec![bit_range(0, counts[0] - 1); counts[1] * counts[2]]
        } else {
            let (axes, corner, voxels_per_unit) =
                (Rotation3::identity(), Vector::zeros(), Vector::repeat(1.0 / voxel));
            let grid = VoxelGrid { origin: bounds.min, axes, corner, voxels_per_unit, counts };
            grid.voxelize(mesh, 0.0).iter().map(|row| row.boundary | row.inside).collect()
        };
        let layer = Layer { counts, rows };
        let halve = |layer: &Layer| (layer.counts != [1; 3]).then(|| layer.halved());
        Ok(Self { bounds, voxel, layers: std::iter::successors(Some(layer), halve).collect() })
    }

    /// The side of a voxel.
    pub fn voxel_size(&self) -> f64 {
        self.voxel
    }

    /// Whether `point`, in the mesh's own frame, is in the mesh's box and in a marked voxel.
    pub fn contains(&self, point: &Point) -> bool {
        self.bounds.contains(point)
            && self.layers[0].any_within((point - self.bounds.min) / self.voxel, Vector::zeros())
    }

    /// Whether this mask at `pose` may overlap `other` at `other_pose`. It is true if their meshes
    /// [`collide`](crate::proximity::collide()), and false if they are over 5 of the larger voxels apart, caps
    /// included. A soup counts as its box.
    pub fn overlaps(&self, pose: &Pose, other: &Self, other_pose: &Pose) -> bool {
        if self.voxel > other.voxel {
            return other.overlaps(other_pose, self, pose);
        }
        let lengths = self.bounds.magnitude() + other.bounds.magnitude() + pose.translation().amax();
        let rotation = other_pose.rotation().tr_mul(pose.rotation()) * (self.voxel / other.voxel);
        let pair = MaskPair {
            masks: [self, other],
            origin: (other_pose.unplace(&pose.place(&self.bounds.min)) - other.bounds.min) / other.voxel,
            rotation,
            half_extents: rotation.abs() * Vector::repeat(0.5),
            padding: VOXEL_PADDING
                + 4.0 * PLACING_DRIFT * (lengths + other_pose.translation().amax()) / other.voxel,
        };
        pair.meets(self.layers.len() - 1, [0; 3])
    }
}

/// Two masks, with the map from the voxels of the finer to those of the coarser.
struct MaskPair<'a> {
    masks: [&'a VoxelMask; 2],
    origin: Vector,
    rotation: Matrix3<f64>,
    /// Those of the AABB of a rotated voxel.
    half_extents: Vector,
    padding: f64,
}

impl MaskPair<'_> {
    /// Whether the AABB of some marked voxel of a block touches a marked voxel of the other mask.
    fn meets(&self, level: usize, block: [usize; 3]) -> bool {
        let [own, other] = self.masks.map(|mask| &mask.layers);
        if !own[level].get(block) {
            return false;
        }
        let (size, other_level) = (f64::from(1 << level), level.min(other.len() - 1));
        let center =
            self.origin + self.rotation * Vector::from(block.map(|k| (f64::from(k as u32) + 0.5) * size));
        let (half_extents, scale) =
            ((self.half_extents * size).add_scalar(self.padding), 1.0 / f64::from(1 << other_level));
        let child = |corner: usize| [0, 1, 2].map(|k| 2 * block[k] + (corner >> k & 1));
        other[other_level].any_within(center * scale, half_extents * scale)
            && (level == 0 || (0..8).any(|corner| self.meets(level - 1, child(corner))))
    }
}
