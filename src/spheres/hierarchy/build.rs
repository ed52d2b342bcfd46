//! Builds the hierarchy top-down.

use super::{Group, Hierarchy, LEAF, SphereNode};
use crate::bvh::split::{Entry, entries, split};
use crate::geometry::tolerance::PLACING_DRIFT;
use crate::{Aabb, Sphere};

/// The search for a bounding sphere takes this many steps, each this fraction as long as the one before.
const STEPS: usize = 24;
const STEP_DECAY: f64 = 0.85;

impl Hierarchy {
    /// A hierarchy over at least one sphere.
    pub fn new(spheres: &[Sphere]) -> Self {
        let bounds = spheres.iter().fold(Aabb::EMPTY, |bounds, sphere| bounds.merged(&sphere.bounds()));
        let (nodes, groups, level) = (Vec::new(), Vec::new(), crate::simd::level());
        let mut hierarchy = Self { nodes, groups, bounds, magnitude: 0.0, level };
        hierarchy.add_group(vec![&mut entries(spheres.iter().copied())]);
        hierarchy.magnitude = hierarchy.nodes[0].sphere.bounds().magnitude();
        hierarchy
    }

    /// The length that is 1 in the lanes.
    #[inline]
    pub(super) fn unit(&self) -> f64 {
        self.nodes[0].sphere.radius.max(1e-150)
    }

    /// Adds a group with a lane for each part, and then all below it.
    fn add_group(&mut self, parts: Vec<&mut [Entry<Sphere>]>) {
        let group = self.groups.len();
        self.groups.push(Group { centers: [[0.0; 8]; 3], radii: [f32::NAN; 8], children: [0; 8] });
        self.nodes.resize(8 * group + 8, SphereNode { sphere: [0.0; 4].into(), children: 0..0 });
        for (lane, part) in parts.into_iter().enumerate() {
            let sphere = if let [only] = part { only.item } else { enclosing(part) };
            self.nodes[8 * group + lane].sphere = sphere;
            let (arm, unit) = (sphere.center - self.nodes[0].sphere.center, self.unit());
            (0..3).for_each(|k| self.groups[group].centers[k][lane] = (arm[k] / unit) as f32);
            self.groups[group].radii[lane] = (sphere.radius / unit) as f32;
            if let [only] = part {
                self.groups[group].children[lane] = only.index | LEAF;
                continue;
            }
            let (below, children) = (self.groups.len() as u32, split(part, |sphere| sphere.center.coords));
            self.groups[group].children[lane] = below;
            self.nodes[8 * group + lane].children = 8 * below..8 * below + children.len() as u32;
            self.add_group(children);
        }
    }
}

/// A nearly smallest sphere around spheres, with room for rounding. Its centre takes ever shorter steps towards
/// the sphere that reaches farthest, which is subgradient descent on the radius.
fn enclosing(entries: &[Entry<Sphere>]) -> Sphere {
    let spheres = || entries.iter().map(|entry| &entry.item);
    let centers = Aabb::around(spheres().map(|sphere| sphere.center));
    let (mut center, mut step) = (centers.center(), centers.diagonal() / 8.0);
    let mut best = Sphere::new(center, f64::INFINITY);
    for _ in 0..STEPS {
        let reaches =
            spheres().map(|sphere| ((sphere.center - center).norm() + sphere.radius, sphere.center));
        let (radius, farthest) = reaches.fold((0.0, center), |a, b| if b.0 > a.0 { b } else { a });
        if radius < best.radius {
            best = Sphere::new(center, radius);
        }
        center += (farthest - center).cap_magnitude(step);
        step *= STEP_DECAY;
    }
    Sphere::new(best.center, best.radius + PLACING_DRIFT * best.bounds().magnitude())
}
