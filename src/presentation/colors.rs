//! The colours of spheres, in sRGB.

use crate::SphereTree;

/// Hues that are told apart at a glance. None is near the red that marks uncovered surface.
pub const PALETTE: [[u8; 3]; 8] = [
    [70, 140, 235],
    [40, 185, 185],
    [150, 115, 230],
    [95, 190, 110],
    [225, 185, 60],
    [70, 85, 190],
    [205, 125, 200],
    [150, 165, 70],
];

/// How far a family's colour is moved from its hue, towards white if positive and towards black if not.
const SHADES: [f64; 4] = [0.0, 0.4, -0.3, 0.2];

/// A colour for each sphere of `level`.
///
/// The spheres of the first level that has several each get a hue, which their descendants keep. Siblings share a
/// shade of it. So a part of the mesh has one hue on all levels.
pub fn family_colors(tree: &SphereTree, level: usize) -> Vec<[u8; 3]> {
    let first = tree.levels().iter().position(|level| level.spheres.len() > 1).unwrap_or(0);
    let color = |index: usize| {
        let mut path = tree.path_to_root(level, index);
        path.truncate(level.saturating_sub(first) + 1);
        let shade = if path.len() > 2 { SHADES[path[1] % SHADES.len()] } else { 0.0 };
        PALETTE[path[path.len() - 1] % PALETTE.len()].map(|part| {
            let room = if shade > 0.0 { 255 - part } else { part };
            (f64::from(part) + shade * f64::from(room)) as u8
        })
    };
    (0..tree.levels()[level].spheres.len()).map(color).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Level;

    #[test]
    fn descendants_keep_the_hue_and_siblings_share_a_shade() {
        let level = |parents: &[u32]| Level {
            spheres: vec![[0.0; 4].into(); parents.len().max(1)],
            parents: parents.to_vec(),
        };
        let tree = SphereTree::new([&[][..], &[0, 0], &[1, 1, 0], &[0, 0, 1]].map(level).into()).unwrap();
        let [root, first, second, third] = [0, 1, 2, 3].map(|level| family_colors(&tree, level));
        assert_eq!((&root[..], &first[..]), (&PALETTE[..1], &PALETTE[..2]));
        assert_eq!(second, [PALETTE[1], PALETTE[1], PALETTE[0]]);
        assert!(third[0] == PALETTE[1] && third[1] == third[0] && third[2] != third[0]);
    }
}
