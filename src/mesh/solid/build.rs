//! Decides which parts are solid, caps them and turns them outward.

use super::caps::cap;
use super::shells::Shells;
use super::soup::Dipoles;
use super::{Interior, Repairs, Solid, SolidKind};
use crate::bvh::Bvh;
use crate::geometry::triangle;
use crate::mesh::topology::Topology;
use crate::{Aabb, Mesh, Point};

/// An open part is a sheet if its caps would add more than this share to its area. A hemisphere
/// is on the line.
const SHEET_CAP_AREA: f64 = 0.5;

/// A closed part whose volume is below this share of its area to the power 3/2 is flat.
const FLAT_VOLUME: f64 = 1e-12;

/// Sheets with less than this share of the area are trimmings, and never make a soup.
const SOUP_AREA: f64 = 0.1;

/// Sheets are the patches of a soup if they enclose this well on average: 1 for a closed surface
/// with cracks, 0 for a flat one.
const SOUP_ENCLOSURE: f64 = 2.0 / 3.0;

/// At how many places a soup, or a part that may be a cavity, is probed.
const PROBES: usize = 64;

impl Solid {
    pub(in crate::mesh) fn new(mesh: &Mesh) -> Self {
        let mut parts = Shells::new(mesh, &Topology::new(mesh));
        let rim =
            |corners: &[u32]| corners.iter().map(|&v| mesh.vertices()[v as usize]).collect::<Vec<Point>>();
        let (mut closures, mut holes) = (vec![(0.0, 0.0); parts.shells.len()], 0);
        parts.for_each_loop(|shell, corners| {
            holes += 1;
            for triangle in cap(&rim(corners)) {
                closures[shell].0 += triangle::area(&triangle);
                closures[shell].1 += triangle::cone_volume(&triangle, &parts.shells[shell].apex);
            }
        });
        let is_solid: Vec<bool> = (parts.shells.iter_mut().zip(closures))
            .map(|(shell, (cap_area, cap_volume))| {
                shell.volume += cap_volume;
                shell.volume.abs() > FLAT_VOLUME * shell.area * shell.area.sqrt()
                    && match mesh.interior {
                        Interior::Auto => cap_area <= SHEET_CAP_AREA * shell.area,
                        Interior::Solid => true,
                        Interior::Sheet => false,
                    }
            })
            .collect();
        let mut solid = Self {
            kind: SolidKind::Sheet,
            caps: Vec::new(),
            signs: parts.signs.clone(),
            facings: Vec::new(),
            cap_bvh: Bvh::new(0, |_| Aabb::EMPTY),
            cap_mesh: Default::default(),
            dipoles: None,
            signed_volume: 0.0,
            repairs: Repairs { parts: parts.shells.len(), holes, flipped_faces: 0 },
        };
        if mesh.interior != Interior::Sheet && is_soup(mesh, &parts, &is_solid) {
            solid.orient_soup(mesh);
        } else if is_solid.contains(&true) {
            let mut owners = parts.shell_of.clone();
            parts.for_each_loop(|shell, corners| {
                if is_solid[shell] {
                    solid.caps.extend(cap(&rim(corners)));
                    owners.resize(mesh.faces().len() + solid.caps.len(), shell as u32);
                }
            });
            solid.kind = if solid.caps.is_empty() { SolidKind::Closed } else { SolidKind::Capped };
            solid.cap_bvh = Bvh::new(solid.caps.len(), |cap| Aabb::around(solid.caps[cap]));
            solid.signs.resize(owners.len(), 1);
            solid.orient_shells(mesh, &parts, &is_solid, &owners);
        }
        // A sheet has no outside, but its faces can still disagree with each other.
        let faces = solid.signs.iter().zip(&parts.signs);
        solid.facings = faces.map(|(&sign, &alone)| if sign == 0 { alone } else { sign }).collect();
        solid.repairs.flipped_faces = solid.facings.iter().filter(|&&facing| facing < 0).count();
        solid
    }

    fn orient_soup(&mut self, mesh: &Mesh) {
        let center = mesh.bounds().center();
        let cones = mesh
            .triangles()
            .zip(&self.signs)
            .map(|(t, &sign)| f64::from(sign) * triangle::cone_volume(&t, &center));
        if cones.sum::<f64>() < 0.0 {
            self.signs.iter_mut().for_each(|sign| *sign = -*sign);
        }
        self.kind = SolidKind::Soup;
        self.dipoles = Some(Dipoles::new(mesh, &self.signs));
    }

    /// Turns inward shells outward. One inside another turns with that one instead, so that a cavity
    /// stays a cavity, also in a mesh that is flipped as a whole.
    fn orient_shells(&mut self, mesh: &Mesh, parts: &Shells, is_solid: &[bool], owners: &[u32]) {
        let shells = &parts.shells;
        let mut turns: Vec<i8> = shells
            .iter()
            .zip(is_solid)
            .map(|(shell, &solid)| i8::from(solid) * shell.volume.signum() as i8)
            .collect();
        if turns.contains(&1) && turns.contains(&-1) {
            let mut faces: Vec<usize> =
                (0..mesh.faces().len()).filter(|&face| self.signs[face] != 0).collect();
            faces.retain(|&face| is_solid[owners[face] as usize]);
            let size = |face: usize| shells[owners[face] as usize].volume.abs();
            faces.sort_by(|&a, &b| size(b).total_cmp(&size(a)).then(owners[a].cmp(&owners[b])));
            for own in faces.chunk_by(|&a, &b| owners[a] == owners[b]) {
                let inner = owners[own[0]] as usize;
                let may_enclose = |outer: usize| {
                    let bounds = &shells[outer].bounds;
                    is_solid[outer]
                        && shells[outer].volume.abs() > shells[inner].volume.abs()
                        && bounds.merged(&shells[inner].bounds) == *bounds
                };
                let probes = own.iter().step_by(own.len().div_ceil(PROBES));
                let probes = probes.map(|&face| triangle::centroid(&mesh.triangle(face)));
                if let Some(outer) = self.shell_around(mesh, owners, probes, may_enclose) {
                    turns[inner] = turns[outer];
                }
            }
        }
        self.signs.iter_mut().zip(owners).for_each(|(sign, &shell)| *sign *= turns[shell as usize]);
        self.signed_volume =
            shells.iter().zip(turns).map(|(shell, turn)| shell.volume * f64::from(turn)).sum();
    }

    /// A shell that winds around every probe.
    fn shell_around(
        &self,
        mesh: &Mesh,
        owners: &[u32],
        probes: impl Iterator<Item = Point>,
        eligible: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut around_all: Option<Vec<usize>> = None;
        for probe in probes {
            let mut crossings = Vec::new();
            self.for_each_crossing(mesh, &probe, |index, step| {
                crossings.push((owners[index] as usize, i32::from(step)))
            });
            crossings.retain(|&(shell, _)| {
                eligible(shell) && around_all.as_ref().is_none_or(|all| all.contains(&shell))
            });
            crossings.sort_unstable();
            let winding =
                crossings.chunk_by(|a, b| a.0 == b.0).filter(|of| of.iter().map(|c| c.1).sum::<i32>() != 0);
            around_all.insert(winding.map(|of| of[0].0).collect()).first()?;
        }
        around_all?.first().copied()
    }
}

/// Whether parts that are sheets on their own enclose something together. On a surface that does, the
/// winding number steps from 0 to 1; across a lone sheet it steps from -1/2 to 1/2.
fn is_soup(mesh: &Mesh, parts: &Shells, is_solid: &[bool]) -> bool {
    let sheets = parts.shells.iter().zip(is_solid).filter(|(_, solid)| !**solid);
    let sheet_area: f64 = sheets.map(|(shell, _)| shell.area).sum();
    if parts.shells.len() < 2
        || sheet_area <= SOUP_AREA * parts.shells.iter().map(|shell| shell.area).sum::<f64>()
    {
        return false;
    }
    let dipoles = Dipoles::new(mesh, &parts.signs);
    let (mut enclosure, mut due) = (0.0, 0.5);
    for (face, corners) in mesh.triangles().enumerate() {
        if parts.signs[face] == 0 || is_solid[parts.shell_of[face] as usize] {
            continue;
        }
        let area = triangle::area(&corners);
        due += area / sheet_area * PROBES as f64;
        if due >= 1.0 && area > 0.0 {
            let (center, step) =
                (triangle::centroid(&corners), triangle::vector_area(&corners) * (1e-4 / area.sqrt()));
            let [front, back] =
                [center + step, center - step].map(|p| dipoles.winding_number(mesh, &parts.signs, &p));
            let middle = (front + back) / 2.0;
            enclosure += due.floor() * 2.0 * (middle - middle.round()).abs();
            due = due.fract();
        }
    }
    enclosure > SOUP_ENCLOSURE * PROBES as f64
}
