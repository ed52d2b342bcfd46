//! Stitches a mesh, decides which shells are solid, caps them and turns them outward.

use std::sync::Arc;

use super::caps::cap;
use super::doubt::dipoles_if_in_doubt;
use super::shells::{Shell, Shells};
use super::soup::{Soup, WindingField};
use super::{Interior, Repairs, Solid, SolidKind, nesting, stitch};
use crate::bvh::Bvh;
use crate::geometry::triangle;
use crate::mesh::topology::Topology;
use crate::{Aabb, Mesh, Point, Vector};

/// An open shell is a sheet if its caps would add more than this fraction to its area. A hemisphere
/// is on the line.
const SHEET_CAP_AREA: f64 = 0.5;

/// A closed shell whose volume is below this fraction of its area to the power 3/2 is flat.
const FLAT_VOLUME: f64 = 1e-12;

/// A mesh is a triangle soup if its faces have more boundary edges than this on average. Seams would make
/// it seven times as large, so a welded copy stands in for it instead.
const SOUP_BOUNDARY_EDGES: f64 = 2.5;

/// Loose patches are also tried as a closed surface with gaps of up to this fraction of the diagonal.
const WIDEST_GAP: f64 = 1e-2;

impl Solid {
    pub(in crate::mesh) fn new(mesh: &Mesh) -> Self {
        let (mut topology, stitches) = (Topology::new(mesh), mesh.interior != Interior::Sheet);
        let (exact_welding, mut is_stitched) = (topology.welded.clone(), false);
        if stitches && let Some((welding, moved)) = stitch::snap_vertices(mesh, &topology, mesh.hairline()) {
            let (faces, boundary_edges) = (mesh.faces().len(), topology.boundary_edges());
            if moved > faces
                && boundary_edges as f64 > SOUP_BOUNDARY_EDGES * faces as f64
                && let Some(copy) = welded_copy(mesh, &welding)
            {
                return Self::from_welded_copy(copy, boundary_edges);
            }
            (topology, is_stitched) = (Topology::with_welding(mesh, welding), true);
        }
        is_stitched |= stitches && stitch::split_at_junctions(mesh, &mut topology);
        let shells = Shells::new(mesh, &topology);
        let (seams, cracked_edges) = if is_stitched {
            stitch::seams(mesh, &exact_welding, &topology, &shells)
        } else {
            (Vec::new(), 0)
        };
        drop(topology);
        let mut solid = Self::from_shells(mesh, shells, seams);
        if stitches
            && !solid.is_bounded()
            && solid.repairs.parts > 1
            && let Some(copy) = closed_copy(mesh)
        {
            return Self::from_welded_copy(copy, Topology::new(mesh).boundary_edges());
        }
        solid.repairs.cracked_edges = cracked_edges;
        solid.repairs.flipped_faces = solid.facings.iter().filter(|&&facing| facing < 0).count();
        solid
    }

    /// A solid without caps, whose faces all bound it.
    pub(super) fn with_signs(kind: SolidKind, signs: Vec<i8>, repairs: Repairs) -> Self {
        let (caps, cap_mesh, has_loose_aabbs, soup, signed_volume) = Default::default();
        let (facings, cap_bvh) = (signs.clone(), Bvh::new(0, |_| Aabb::EMPTY));
        Self { kind, caps, signs, facings, cap_bvh, cap_mesh, has_loose_aabbs, soup, signed_volume, repairs }
    }

    fn from_welded_copy(copy: Mesh, cracked_edges: usize) -> Self {
        let (welded, faces) = (copy.solid(), copy.faces().len());
        let repairs = Repairs { cracked_edges, ..welded.repairs };
        let mut solid = Self::with_signs(SolidKind::Sheet, welded.signs[..faces].to_vec(), repairs);
        solid.facings.clone_from(&welded.facings);
        if welded.kind != SolidKind::Sheet {
            // One query builds the trees now, since a prepared mesh's queries allocate nothing.
            copy.contains(&copy.bounds().center());
            (solid.kind, solid.soup) = (SolidKind::Soup, Some(Arc::new(Soup::Welded(Box::new(copy)))));
        }
        solid
    }

    /// `added` are the seams, each with its shell.
    fn from_shells(mesh: &Mesh, mut shells: Shells, mut added: Vec<(u32, [Point; 3])>) -> Self {
        let (mut holes, mut cap_areas) = (Vec::new(), vec![0.0; shells.shells.len()]);
        shells.for_each_loop(|shell, rim| {
            let start = added.len();
            let triangles = cap(&Vec::from_iter(rim.iter().map(|&v| mesh.vertices()[v as usize])));
            cap_areas[shell] += triangles.iter().map(triangle::area).sum::<f64>();
            added.extend(triangles.into_iter().map(|corners| (shell as u32, corners)));
            holes.push((shell, start..added.len()));
        });
        for (shell, corners) in &added {
            let shell = &mut shells.shells[*shell as usize];
            shell.volume += triangle::cone_volume(corners, &shell.apex);
        }
        let is_solid: Vec<bool> = shells
            .shells
            .iter()
            .zip(cap_areas)
            .map(|(shell, area)| is_solid(shell, area, mesh.interior))
            .collect();
        let repairs = Repairs { parts: shells.shells.len(), holes: holes.len(), ..Repairs::default() };
        let caps: Vec<Vec<[Point; 3]>> = (holes.into_iter().filter(|(shell, _)| is_solid[*shell]))
            .map(|(_, range)| added[range].iter().map(|cap| cap.1).collect())
            .collect();
        added.retain(|&(shell, _)| is_solid[shell as usize]);

        let mut solid = Self::with_signs(SolidKind::Sheet, shells.signs.clone(), repairs);
        solid.close_and_orient(mesh, &shells, &is_solid, &added);
        if mesh.interior != Interior::Sheet
            && let Some(dipoles) = dipoles_if_in_doubt(mesh, &solid, &shells, &caps)
        {
            solid = Self::with_signs(
                SolidKind::Soup,
                outward_as_a_whole(mesh, shells.sure_signs().to_vec()),
                repairs,
            );
            solid.soup = Some(Arc::new(Soup::Loose(Box::new(WindingField::new(dipoles, &mesh.bounds())))));
        }
        solid
    }

    fn close_and_orient(
        &mut self,
        mesh: &Mesh,
        shells: &Shells,
        is_solid: &[bool],
        caps: &[(u32, [Point; 3])],
    ) {
        let faces = || (0..mesh.faces().len()).filter(|&face| shells.signs[face] != 0);
        let oriented = faces().map(|face| {
            let [a, b, c] = mesh.triangle(face);
            (shells.shell_of[face], if shells.signs[face] > 0 { [a, b, c] } else { [c, b, a] })
        });
        let triangles = oriented.filter(|&(shell, _)| is_solid[shell as usize]).chain(caps.iter().copied());
        let orientations = nesting::orientations(&shells.shells, is_solid, triangles, mesh.hairline());
        for face in faces() {
            self.signs[face] *= orientations[shells.shell_of[face] as usize];
            // A sheet has no outside, and its faces only agree with each other.
            if self.signs[face] != 0 {
                self.facings[face] = self.signs[face];
            }
        }
        self.signs.extend(caps.iter().map(|&(shell, _)| orientations[shell as usize]));
        self.caps = caps.iter().map(|cap| cap.1).collect();
        self.cap_bvh = Bvh::over_triangles(caps.len(), |cap| caps[cap].1);
        self.signed_volume =
            shells.shells.iter().zip(orientations).map(|(shell, sign)| shell.volume * f64::from(sign)).sum();
        if is_solid.contains(&true) {
            self.kind = if caps.is_empty() { SolidKind::Closed } else { SolidKind::Capped };
        }
    }
}

/// The mesh with the vertices that `welding` joins at their mean, so that the faces move as little as they can.
fn welded_copy(mesh: &Mesh, welding: &[u32]) -> Option<Mesh> {
    let (vertices, mut sums) = (mesh.vertices(), vec![(Vector::zeros(), 0.0); welding.len()]);
    for (vertex, target) in vertices.iter().zip(welding.iter().map(|&target| target as usize)) {
        sums[target] = (sums[target].0 + (vertex - vertices[target]), sums[target].1 + 1.0);
    }
    let mean = |target: usize| vertices[target] + sums[target].0 / sums[target].1;
    mesh.with_vertices(welding.iter().map(|&target| mean(target as usize)).collect()).ok()
}

/// A copy in which gaps wider than a hairline are snapped shut, if that leaves no boundary at all.
fn closed_copy(mesh: &Mesh) -> Option<Mesh> {
    let (welding, _) =
        stitch::snap_vertices(mesh, &Topology::new(mesh), WIDEST_GAP * mesh.bounds().diagonal())?;
    welded_copy(mesh, &welding).filter(|copy| Topology::new(copy).boundary_edges() == 0)
}

fn is_solid(shell: &Shell, cap_area: f64, interior: Interior) -> bool {
    shell.volume.abs() > FLAT_VOLUME * shell.area * shell.area.sqrt()
        && match interior {
            Interior::Auto => cap_area <= SHEET_CAP_AREA * shell.area,
            Interior::Solid => true,
            Interior::Sheet => false,
        }
}

/// The signs, all reversed if the faces' signed volume is negative.
fn outward_as_a_whole(mesh: &Mesh, mut signs: Vec<i8>) -> Vec<i8> {
    let center = mesh.bounds().center();
    let cones =
        mesh.triangles().zip(&signs).map(|(t, &sign)| f64::from(sign) * triangle::cone_volume(&t, &center));
    if cones.sum::<f64>() < 0.0 {
        signs.iter_mut().for_each(|sign| *sign = -*sign);
    }
    signs
}
