//! A mesh with a sphere tree that is proven to cover it.

use crate::error::ensure;
use crate::geometry::tolerance::PLACING_DRIFT;
use crate::spheres::{SphereNode, covers_by_descent};
use crate::{Level, Mesh, Result, Sphere, SphereTree};

/// A mesh and a sphere tree that is proven to cover its surface, ready for a [`Detection`](super::Detection).
#[derive(Clone, Debug)]
pub struct CoveredMesh<'a> {
    mesh: &'a Mesh,
    /// A sphere around the mesh, then the tree's spheres level by level, with siblings together.
    pub(crate) nodes: Vec<SphereNode>,
    /// For each node, how far it is below the first.
    depths: Vec<u16>,
    /// The mean radius at each depth but the last.
    radii: Vec<f64>,
    /// The largest coordinate of any sphere's point.
    pub(crate) magnitude: f64,
}

impl<'a> CoveredMesh<'a> {
    /// Refuses a tree that could miss a collision: one that fails [`covers_by_descent`].
    pub fn new(mesh: &'a Mesh, tree: &SphereTree) -> Result<Self> {
        ensure!(tree.is_linked(), "the levels do not name their parents, so they are no tree");
        ensure!(
            covers_by_descent(mesh, tree),
            "the spheres do not cover the mesh's surface on every level, so they could miss a collision"
        );
        mesh.prepare();
        let whole = Sphere::new(mesh.box_tree().origin, mesh.box_tree().radius);
        let (mut nodes, mut depths) = (vec![SphereNode { sphere: whole, children: 0..0 }], vec![0]);
        // The spheres of the level above, in the order of their nodes, which are the last so far.
        let (mut above, mut radii) = (vec![0], Vec::new());
        let roots: Vec<u32> = (0..tree.levels()[0].spheres.len() as u32).collect();
        for (level, Level { spheres, .. }) in tree.levels().iter().enumerate() {
            let first = nodes.len() - above.len();
            radii
                .push(nodes[first..].iter().map(|node| node.sphere.radius).sum::<f64>() / above.len() as f64);
            for (node, parent) in (first..).zip(std::mem::take(&mut above)) {
                let children =
                    level.checked_sub(1).map_or(&roots[..], |up| tree.children(up, parent as usize));
                nodes[node].children = nodes.len() as u32..(nodes.len() + children.len()) as u32;
                nodes.extend(
                    children
                        .iter()
                        .map(|&child| SphereNode { sphere: spheres[child as usize], children: 0..0 }),
                );
                above.extend(children);
            }
            depths.resize(nodes.len(), level as u16 + 1);
        }
        let magnitude = nodes.iter().map(|node| node.sphere.bounds().magnitude()).fold(0.0, f64::max);
        Ok(Self { mesh, nodes, depths, radii, magnitude })
    }

    /// The mesh.
    pub fn mesh(&self) -> &'a Mesh {
        self.mesh
    }

    #[inline]
    pub(super) fn node(&self, index: u32) -> &SphereNode {
        &self.nodes[index as usize]
    }

    /// A node's level in the tree. The sphere around the mesh has none.
    pub(super) fn level(&self, index: u32) -> Option<usize> {
        usize::from(self.depths[index as usize]).checked_sub(1)
    }

    /// The mean radius on a node's level, or `None` on the last.
    #[inline]
    pub(super) fn coarseness(&self, index: u32) -> Option<f64> {
        self.radii.get(usize::from(self.depths[index as usize])).copied()
    }

    /// A bound on how far rounding moves a sphere as it is turned.
    pub(super) fn drift(&self) -> f64 {
        PLACING_DRIFT * self.magnitude
    }
}
