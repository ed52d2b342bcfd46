//! Every vertex and edge belongs to one of its faces, and is tested for that face alone (representative triangles,
//! Curtis et al. 2008).

use crate::cloth::culling::Fans;

/// The faces of all objects, each turned so that it seldom owns its third edge.
#[derive(Clone, Debug, Default)]
pub(super) struct Owners {
    pub faces: Vec<[u32; 3]>,
    /// For each face, bit `k` if it owns its corner `k`, and bit `3 + k` if it owns the edge that leaves it.
    pub owned: Vec<u8>,
}

impl Owners {
    /// A vertex goes to the first face around it. An edge goes to a face in which it runs from its lower vertex if
    /// there is one, so a face within an oriented mesh owns one edge or two.
    pub fn new(faces: &[[u32; 3]], vertices: usize) -> Self {
        let (fans, mut owned) = (Fans::unordered(faces, vertices), vec![0_u8; faces.len()]);
        // For each vertex, the last lower one whose edge to it has an owner.
        let mut joined = vec![u32::MAX; vertices];
        for low in 0..vertices as u32 {
            let around = || fans.around(low as usize).iter().map(|wedge| wedge.face() as usize);
            if let Some(face) = around().next() {
                owned[face] |= 1 << faces[face].iter().position(|&corner| corner == low).unwrap_or(0);
            }
            for runs_up in [true, false] {
                for face in around() {
                    for k in 0..3 {
                        let (from, to) = (faces[face][k], faces[face][(k + 1) % 3]);
                        let (own, high) = if runs_up { (from, to) } else { (to, from) };
                        if own == low
                            && high > low
                            && std::mem::replace(&mut joined[high as usize], low) != low
                        {
                            owned[face] |= 8 << k;
                        }
                    }
                }
            }
        }
        let turn = |(&face, owned): (&[u32; 3], &mut u8)| {
            let first = (0..3).find(|first| *owned & 8 << ((first + 2) % 3) == 0).unwrap_or(0);
            let turned = |bits: u8| (bits | bits << 3) >> first & 7;
            *owned = turned(*owned & 7) | turned(*owned >> 3) << 3;
            [0, 1, 2].map(|k| face[(first + k) % 3])
        };
        Self { faces: faces.iter().zip(&mut owned).map(turn).collect(), owned }
    }
}
