//! One moment of a sequence.

use crate::Mesh;
use crate::cloth::Positions;

/// A cloth and its obstacles at one moment.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What answers and messages call it.
    pub name: String,
    /// The cloth.
    pub cloth: Mesh,
    /// The obstacles.
    pub obstacles: Vec<Mesh>,
}

impl Frame {
    /// The cloth, and then each obstacle.
    pub fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        std::iter::once(&self.cloth).chain(&self.obstacles)
    }

    pub(super) fn positions(&self) -> Positions<'_> {
        Positions {
            cloth: self.cloth.vertices(),
            obstacles: self.obstacles.iter().map(Mesh::vertices).collect(),
        }
    }

    /// How it differs from `earlier` in more than its positions, if it does.
    pub(super) fn difference(&self, earlier: &Self) -> Option<String> {
        let differs = |how: String| format!("{} differs from {}{how}", self.name, earlier.name);
        let (were, are) = (earlier.obstacles.len(), self.obstacles.len());
        if are != were {
            return Some(differs(format!(": it has {are} obstacles, not {were}")));
        }
        earlier.meshes().zip(self.meshes()).enumerate().find_map(|(object, (before, after))| {
            let how = difference(before, after)?;
            let within = object.checked_sub(1).map_or(String::new(), |index| format!(" in obstacle {index}"));
            Some(differs(format!("{within}: {how}")))
        })
    }
}

fn difference(earlier: &Mesh, later: &Mesh) -> Option<String> {
    let ([before, after], [were, are]) =
        ([earlier, later].map(Mesh::faces), [earlier, later].map(|mesh| mesh.vertices().len()));
    if after.len() != before.len() {
        return Some(format!("it has {} faces, not {}", after.len(), before.len()));
    }
    if are != were {
        return Some(format!("it has {are} vertices, not {were}"));
    }
    let face = before.iter().zip(after).position(|(before, after)| before != after)?;
    Some(format!("its face {face} is {:?}, not {:?}", after[face], before[face]))
}
