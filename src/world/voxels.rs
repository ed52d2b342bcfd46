//! A body as bits: the bitmap collision test in three dimensions.

use nalgebra::Matrix3;

use crate::error::ensure;
use crate::geometry::polygon::clip;
use crate::geometry::tolerance::{MIN_SIZE, PLACING_DRIFT};
use crate::mesh::SolidKind;
use crate::{Aabb, Mesh, Point, Pose, Result, Vector};

/// What a voxel is grown by before it is tested against a face, in voxels.
const VOXEL_PADDING: f64 = 1e-6;

/// One bit of a row for each voxel along x.
const MAX_RESOLUTION: usize = u128::BITS as usize;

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
pub struct VoxelMask {
    /// The mesh's box. The grid starts at its least corner.
    bounds: Aabb,
    voxel: f64,
    /// The voxels, then blocks of 2 × 2 × 2 of the layer before, down to a single block.
    layers: Vec<Layer>,
}

#[derive(Clone, Debug, PartialEq)]
struct Layer {
    counts: [usize; 3],
    rows: Vec<u128>,
}

/// The bits from `first` to `last`.
fn bits(first: usize, last: usize) -> u128 {
    (u128::MAX << first) & (u128::MAX >> (MAX_RESOLUTION - 1 - last))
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

    fn any_within(&self, center: Vector, reach: Vector) -> bool {
        self.cells(center - reach, center + reach).is_some_and(|[x, y, z]| {
            let rows = (z[0]..=z[1]).flat_map(|z| &self.rows[z * self.counts[1]..][y[0]..=y[1]]);
            rows.fold(0, |all, row| all | row) & bits(x[0], x[1]) != 0
        })
    }

    /// Marks what a triangle touches, by clipping it to each row.
    fn mark(&mut self, corners: [Point; 3]) {
        let within = |polygon: &[Point], axis: usize, cell: usize| {
            let (mut above, mut between) = (Vec::new(), Vec::new());
            clip(polygon, |p| cell as f64 - VOXEL_PADDING - p[axis], &mut above);
            clip(&above, |p| p[axis] - (cell + 1) as f64 - VOXEL_PADDING, &mut between);
            between
        };
        let cells = |layer: &Self, polygon: &[Point]| {
            let bounds = Aabb::around(polygon.iter().copied()).grown(VOXEL_PADDING);
            layer.cells(bounds.min.coords, bounds.max.coords)
        };
        let Some([_, ys, zs]) = cells(self, &corners) else { return };
        for z in zs[0]..=zs[1] {
            let slice = within(&corners, 2, z);
            for y in ys[0]..=ys[1] {
                if let Some([x, ..]) = cells(self, &within(&slice, 1, y)) {
                    self.rows[z * self.counts[1] + y] |= bits(x[0], x[1]);
                }
            }
        }
    }

    /// Marks the voxels inside. A run that the boundary does not touch lies on one side of it.
    fn fill(&mut self, is_inside: impl Fn([usize; 3]) -> bool) {
        for (index, row) in self.rows.iter_mut().enumerate() {
            let mut unknown = !*row & bits(0, self.counts[0] - 1);
            while unknown != 0 {
                let x = unknown.trailing_zeros() as usize;
                let run = unknown & !unknown.wrapping_add(1 << x);
                if is_inside([x, index % self.counts[1], index / self.counts[1]]) {
                    *row |= run;
                }
                unknown &= !run;
            }
        }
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
            (1..=MAX_RESOLUTION).contains(&resolution),
            "the resolution must be from 1 to {MAX_RESOLUTION}, not {resolution}"
        );
        let (bounds, solid) = (mesh.bounds(), mesh.solid());
        // Far from the origin a voxel must be large enough for its centre to round to a point within it.
        let voxel = (bounds.extents().max() / resolution as f64)
            .max(PLACING_DRIFT * bounds.magnitude())
            .max(MIN_SIZE);
        let counts = bounds.extents().map(|side| ((side / voxel).ceil() as usize).clamp(1, resolution));
        let mut layer = Layer::new(counts.into());
        for index in 0..mesh.faces().len() + solid.caps.len() {
            layer.mark(solid.triangle(mesh, index).map(|corner| ((corner - bounds.min) / voxel).into()));
        }
        layer.fill(|cell| {
            let center = bounds.min + Vector::from(cell.map(|k| k as f64 + 0.5)) * voxel;
            solid.kind == SolidKind::Soup || mesh.contains(&center)
        });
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
        let turn = other_pose.rotation().tr_mul(pose.rotation()) * (self.voxel / other.voxel);
        let seen = Seen {
            masks: [self, other],
            origin: (other_pose.unplace(&pose.place(&self.bounds.min)) - other.bounds.min) / other.voxel,
            turn,
            reach: turn.abs() * Vector::repeat(0.5),
            padding: VOXEL_PADDING
                + 4.0 * PLACING_DRIFT * (lengths + other_pose.translation().amax()) / other.voxel,
        };
        seen.meets(self.layers.len() - 1, [0; 3])
    }
}

/// The finer of two masks, in the voxels of the coarser.
struct Seen<'a> {
    masks: [&'a VoxelMask; 2],
    origin: Vector,
    turn: Matrix3<f64>,
    /// Half of the box around a turned voxel.
    reach: Vector,
    padding: f64,
}

impl Seen<'_> {
    /// Whether the box around some marked voxel of a block touches a marked voxel of the other mask.
    fn meets(&self, level: usize, block: [usize; 3]) -> bool {
        let [own, other] = self.masks.map(|mask| &mask.layers);
        if !own[level].get(block) {
            return false;
        }
        let (size, other_level) = (f64::from(1 << level), level.min(other.len() - 1));
        let center =
            self.origin + self.turn * Vector::from(block.map(|k| (f64::from(k as u32) + 0.5) * size));
        let (reach, scale) =
            ((self.reach * size).add_scalar(self.padding), 1.0 / f64::from(1 << other_level));
        let child = |corner: usize| [0, 1, 2].map(|k| 2 * block[k] + (corner >> k & 1));
        other[other_level].any_within(center * scale, reach * scale)
            && (level == 0 || (0..8).any(|corner| self.meets(level - 1, child(corner))))
    }
}
