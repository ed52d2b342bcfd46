//! Morph targets and skins, in the pose that the file stores (glTF 2.0, "Morph Targets" and "Skins").

use nalgebra::Matrix4;

use super::data::Data;
use super::schema::{Document, Primitive, item};
use crate::formats::fault::{Parsed, refuse, require};
use crate::formats::limits::MAX_NESTING;
use crate::{Point, Vector};

/// The weights of a node's morph targets.
fn morph_weights(document: &Document, node: usize) -> &[f64] {
    let node = &document.nodes[node];
    let of_mesh = || document.meshes.get(node.mesh?)?.weights.as_deref();
    node.weights.as_deref().or_else(of_mesh).unwrap_or_default()
}

/// Whether a node moves the vertices of its mesh relative to each other.
pub(super) fn is_deformed(document: &Document, node: usize) -> bool {
    document.nodes[node].skin.is_some() || morph_weights(document, node).iter().any(|&weight| weight != 0.0)
}

/// Each node's parent.
pub(super) fn parents(document: &Document) -> Vec<Option<usize>> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in node.children.iter().filter(|&&child| child < document.nodes.len()) {
            parents[child] = Some(parent);
        }
    }
    parents
}

/// What one node does to the vertices of its mesh.
pub(super) struct Deformation<'a, 'file> {
    document: &'a Document,
    data: &'a Data<'file>,
    morph_weights: &'a [f64],
    skin: Option<Skinning>,
}

struct Skinning {
    /// For each joint, its world transform times its inverse bind matrix.
    joint_matrices: Vec<Matrix4<f64>>,
    /// The world transform of the mesh's node, which places only the vertices that have no joint.
    unbound: Matrix4<f64>,
}

impl<'a, 'file> Deformation<'a, 'file> {
    pub fn new(
        document: &'a Document,
        data: &'a Data<'file>,
        parents: &[Option<usize>],
        node: usize,
    ) -> Parsed<Self> {
        let world = |node: usize| {
            let mut transform = item(&document.nodes, node, "node")?.transform();
            let mut ancestors = std::iter::successors(parents[node], |&above| parents[above]);
            for above in ancestors.by_ref().take(MAX_NESTING) {
                transform = document.nodes[above].transform() * transform;
            }
            require!(
                ancestors.next().is_none(),
                "node {node} is in a cycle, or over {MAX_NESTING} levels deep"
            );
            Ok(transform)
        };
        let skinning = |skin: usize| {
            let skin = item(&document.skins, skin, "skin")?;
            let mut joint_matrices =
                skin.joints.iter().map(|&joint| world(joint)).collect::<Parsed<Vec<_>>>()?;
            if let Some(accessor) = skin.inverse_bind_matrices {
                let inverses = data.accessor::<16>(accessor)?;
                require!(
                    inverses.len() >= skin.joints.len(),
                    "its skin has fewer inverse bind matrices than joints"
                );
                for (matrix, inverse) in joint_matrices.iter_mut().zip(inverses) {
                    *matrix *= Matrix4::from_column_slice(&inverse);
                }
            }
            Ok(Skinning { joint_matrices, unbound: world(node)? })
        };
        let skin = document.nodes[node].skin.map(skinning).transpose()?;
        Ok(Self { document, data, morph_weights: morph_weights(document, node), skin })
    }

    /// Morphs and then skins the vertices of a primitive. Says whether that mirrors them.
    pub fn apply(&self, primitive: &Primitive, vertices: &mut [Point]) -> Parsed<bool> {
        for (target, &weight) in primitive.targets.iter().zip(self.morph_weights) {
            let Some(index) = target.get("POSITION").filter(|_| weight != 0.0) else { continue };
            // An accessor with no data stands for zeros.
            let accessor = item(&self.document.accessors, index, "accessor")?;
            if accessor.buffer_view.is_some() || accessor.sparse.is_some() {
                let displacements = self.attribute::<3>(index, vertices.len())?;
                vertices.iter_mut().zip(displacements).for_each(|(p, d)| *p += weight * Vector::from(d));
            }
        }
        self.skin.as_ref().map_or(Ok(false), |skin| self.apply_skin(skin, primitive, vertices))
    }

    /// Linear blend skinning: p becomes Σ wⱼ Mⱼ p / Σ wⱼ over its joints. The division undoes the rounding
    /// of quantised weights. The primitive is mirrored if the blended matrices' determinants sum below zero.
    fn apply_skin(&self, skin: &Skinning, primitive: &Primitive, vertices: &mut [Point]) -> Parsed<bool> {
        // Each set of attributes holds four joints for every vertex.
        let of_set = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}"));
        let sets = (0..).map_while(|set| of_set("JOINTS", set).zip(of_set("WEIGHTS", set)));
        let mut blends = vec![(Matrix4::zeros(), 0.0); vertices.len()];
        for (joints, weights) in sets {
            let [joints, weights] = [joints, weights].map(|index| self.attribute::<4>(index, vertices.len()));
            for ((sum, total), (joints, weights)) in blends.iter_mut().zip(joints?.into_iter().zip(weights?))
            {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                    *sum += item(&skin.joint_matrices, joint as usize, "joint")? * weight;
                    *total += weight;
                }
            }
        }
        let mut determinants = 0.0;
        for (vertex, (sum, total)) in vertices.iter_mut().zip(blends) {
            let matrix: Matrix4<f64> = if total == 0.0 { skin.unbound } else { sum / total };
            *vertex = (matrix * vertex.to_homogeneous()).xyz().into();
            determinants += matrix.fixed_view::<3, 3>(0, 0).determinant();
        }
        Ok(determinants < 0.0)
    }

    /// An accessor that must have an element for each of `count` vertices.
    fn attribute<const N: usize>(&self, index: usize, count: usize) -> Parsed<Vec<[f64; N]>> {
        match self.data.accessor(index)? {
            elements if elements.len() == count => Ok(elements),
            elements => refuse!("accessor {index} has {} elements for {count} vertices", elements.len()),
        }
    }
}
