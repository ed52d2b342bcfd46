//! Normal cones over the patches (Provot 1997), and the largest patches that they clear in a frame.

use rayon::prelude::*;

use super::{Patches, outline, unit_normal};
use crate::cloth::objects::corners;
use crate::cloth::tree::UNLABELLED;
use crate::geometry::tolerance::FACING_MARGIN;
use crate::{Aabb, Point, Sphere, Vector};

/// A patch with a shorter outline is not worth a second thread.
const GRAIN: usize = 128;

/// One frame's cones. Each is held as a sphere, which cuts it out of the sphere of unit normals.
struct Cones<'a> {
    patches: &'a Patches,
    vertices: &'a [Point],
    normals: Vec<Vector>,
    cones: Vec<Sphere>,
}

impl Patches {
    /// For each face, the number of the cleared patch that it is in, or [`UNLABELLED`].
    pub fn labels(&self, faces: &[[u32; 3]], vertices: &[Point]) -> Vec<u32> {
        let normals: Vec<Vector> =
            faces.par_iter().with_min_len(4096).map(|&face| unit_normal(&corners(vertices, face))).collect();
        let leaf_cone = |leaf| {
            let tips = self.members(leaf).iter().map(|&face| Point::from(normals[face as usize]));
            let center = Aabb::around(tips.clone()).center();
            Sphere::new(center, tips.map(|tip| (tip - center).norm_squared()).fold(0.0, f64::max).sqrt())
        };
        let mut cones: Vec<Sphere> =
            (0..self.leaves).into_par_iter().with_min_len(256).map(leaf_cone).collect();
        for patch in self.leaves..self.patches.len() {
            cones.extend(self.members(patch).iter().map(|&member| cones[member as usize]).reduce(merged));
        }
        let cones = Cones { patches: self, vertices, normals, cones };
        let mut cleared = Vec::new();
        cones.clear(&self.roots, &mut cleared);
        let mut labels = vec![UNLABELLED; faces.len()];
        cleared.into_iter().for_each(|patch| self.label(patch as usize, patch, &mut labels));
        labels
    }

    fn label(&self, patch: usize, label: u32, labels: &mut [u32]) {
        for &member in self.members(patch) {
            match patch < self.leaves {
                true => labels[member as usize] = label,
                false => self.label(member as usize, label, labels),
            }
        }
    }
}

impl Cones<'_> {
    /// Adds the largest patches within `patches` that pass the front-facing test.
    fn clear(&self, patches: &[u32], cleared: &mut Vec<u32>) {
        if let [first, _, ..] = patches
            && self.patches.ring(*first as usize).len() > GRAIN
        {
            let ((low, high), mut more) = (patches.split_at(patches.len() / 2), Vec::new());
            rayon::join(|| self.clear(low, cleared), || self.clear(high, &mut more));
            return cleared.append(&mut more);
        }
        for patch in patches.iter().map(|&patch| patch as usize) {
            let ring = self.patches.ring(patch);
            let axis =
                self.cones[patch].center.coords.try_normalize(FACING_MARGIN).filter(|_| !ring.is_empty());
            if axis.is_some_and(|axis| {
                self.faces(patch, &axis) && outline::is_simple(ring, self.vertices, &axis)
            }) {
                cleared.push(patch as u32);
            } else if patch >= self.patches.leaves {
                self.clear(self.patches.members(patch), cleared);
            }
        }
    }

    /// Whether every face of `patch` faces `axis`. Merged cones are loose, so if one fails, its members are tested.
    fn faces(&self, patch: usize, axis: &Vector) -> bool {
        let Sphere { center, radius } = self.cones[patch];
        let member_faces = |&member: &u32| match patch < self.patches.leaves {
            true => self.normals[member as usize].dot(axis) > FACING_MARGIN,
            false => self.faces(member as usize, axis),
        };
        center.coords.dot(axis) - radius > FACING_MARGIN
            || self.patches.members(patch).iter().all(member_faces)
    }
}

/// The smallest sphere around two.
fn merged(a: Sphere, b: Sphere) -> Sphere {
    let distance = (b.center - a.center).norm();
    if distance <= (a.radius - b.radius).abs() {
        return if a.radius > b.radius { a } else { b };
    }
    let radius = (distance + a.radius + b.radius) / 2.0;
    Sphere::new(a.center + (b.center - a.center) * ((radius - a.radius) / distance), radius)
}
