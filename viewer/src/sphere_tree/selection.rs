//! Picking a sphere, and finding what lies below it.

use osculate::{Sphere, SphereTree};

use crate::Ray;

/// A sphere of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub level: usize,
    pub index: usize,
}

impl Node {
    pub fn sphere(self, tree: &SphereTree) -> Sphere {
        tree.levels()[self.level].spheres[self.index]
    }

    pub fn parent(self, tree: &SphereTree) -> Option<Self> {
        let index = *tree.levels()[self.level].parents.get(self.index)? as usize;
        Some(Self { level: self.level - 1, index })
    }

    /// This node, its parent, and so on up.
    pub fn lineage(self, tree: &SphereTree) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |node| node.parent(tree))
    }
}

/// The nodes of `level`: all of them, or those at or below `root`.
pub(super) fn nodes(tree: &SphereTree, level: usize, root: Option<Node>) -> impl Iterator<Item = Node> {
    let all = (0..tree.levels()[level].spheres.len()).map(move |index| Node { level, index });
    all.filter(move |node| root.is_none_or(|root| node.lineage(tree).any(|above| above == root)))
}

/// The node that `ray` enters first. Of those that hold its start, as on a cut, the one that holds it deepest.
pub(super) fn pick(tree: &SphereTree, nodes: impl Iterator<Item = Node>, ray: &Ray) -> Option<Node> {
    let entry = |node: Node| {
        let sphere = node.sphere(tree);
        let depth = sphere.signed_distance(&ray.origin);
        let offset = sphere.center - ray.origin;
        let half_chord = (sphere.radius.powi(2) - offset.cross(&ray.direction).norm_squared()).sqrt();
        let distance = offset.dot(&ray.direction) - half_chord;
        let entry =
            if depth < 0.0 { Some(depth) } else { (0.0..ray.length).contains(&distance).then_some(distance) };
        entry.filter(|_| ray.length > 0.0).map(|entry| (entry, node))
    };
    nodes.filter_map(entry).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node)
}

#[cfg(test)]
mod tests {
    use osculate::{Point, Vector};

    use super::*;

    #[test]
    fn picks_what_the_eye_sees() {
        let spheres = [[0.0, 0.0, 0.0, 2.0], [0.0, 0.0, 1.5, 1.0], [5.0, 0.0, 0.0, 1.0]];
        let tree = SphereTree::flat(spheres.map(Sphere::from).to_vec()).unwrap();
        let picked = |x: f64, z: f64, length: f64| {
            let ray = Ray { origin: Point::new(x, 0.0, z), direction: -Vector::z(), length };
            pick(&tree, nodes(&tree, 0, None), &ray).map(|node| node.index)
        };
        assert_eq!(picked(0.0, 9.0, f64::INFINITY), Some(1));
        assert_eq!(picked(1.5, 9.0, f64::INFINITY), Some(0));
        assert_eq!(picked(3.0, 9.0, f64::INFINITY), None);
        assert_eq!(picked(0.0, 0.75, f64::INFINITY), Some(0), "on a cut");
        assert_eq!(picked(5.0, -2.0, f64::INFINITY), None, "behind the eye");
        assert_eq!(picked(5.0, 9.0, 7.0), None, "beyond the cut");
    }
}
