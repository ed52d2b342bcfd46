//! Shading normals that are smooth over gentle folds and sharp at creases.

use std::collections::HashMap;

use osculate::{Mesh, Point, Vector};

/// The cosine of the widest angle between two faces that are shaded as one surface: 40 degrees.
const CREASE: f64 = 0.766;
/// The most faces at a vertex that are blended. The cost is their square, and a fan can hold millions.
const MAX_FAN: usize = 128;

/// A unit normal for each corner of each face; zero for a face with no area.
pub(crate) fn corner_normals(mesh: &Mesh) -> Vec<[f32; 3]> {
    // Vertices are matched by position, since STL files and texture seams repeat them.
    let mut first_at = HashMap::with_capacity(mesh.vertices().len());
    let key = |p: &Point| [p.x, p.y, p.z].map(|c| (c + 0.0).to_bits());
    let welded: Vec<u32> =
        mesh.vertices().iter().zip(0..).map(|(p, v)| *first_at.entry(key(p)).or_insert(v)).collect();
    let mut corners: Vec<(u32, u32)> =
        mesh.faces().iter().flatten().map(|&v| welded[v as usize]).zip(0..).collect();
    corners.sort_unstable();

    let mut normals = vec![[0.0; 3]; corners.len()];
    let mut faces = Vec::new();
    for fan in corners.chunk_by(|a, b| a.0 == b.0).flat_map(|fan| fan.chunks(MAX_FAN)) {
        faces.clear();
        faces.extend(fan.iter().map(|&(_, corner)| normal_and_angle(mesh, corner as usize)));
        for (&(_, corner), (own, _)) in fan.iter().zip(&faces) {
            // A flipped neighbor counts as turned our way.
            let near = faces.iter().filter(|(other, _)| own.dot(other).abs() >= CREASE);
            let sum: Vector = near.map(|(other, angle)| other * angle.copysign(own.dot(other))).sum();
            normals[corner as usize] = sum.try_normalize(0.0).unwrap_or(*own).cast().into();
        }
    }
    normals
}

fn normal_and_angle(mesh: &Mesh, corner: usize) -> (Vector, f64) {
    let triangle = mesh.triangle(corner / 3);
    let [u, v] = [1, 2].map(|step| triangle[(corner + step) % 3] - triangle[corner % 3]);
    (u.cross(&v).try_normalize(0.0).unwrap_or_default(), u.angle(&v))
}

#[cfg(test)]
mod tests {
    use osculate::nalgebra::Vector3;
    use osculate::shapes;

    use super::*;

    #[test]
    fn a_box_keeps_its_edges() {
        let normals = corner_normals(&shapes::builtin("box").unwrap());
        assert!(normals.iter().all(|normal| normal.iter().any(|c| c.abs() == 1.0)));
    }

    #[test]
    fn an_unwelded_sphere_with_flipped_faces_is_smooth() {
        let sphere = shapes::sphere(1.0, 2).unwrap();
        let points: Vec<_> = (0..320).flat_map(|face| sphere.triangle(face)).collect();
        let faces = (0..320).map(|f| if f % 3 == 0 { [0, 2, 1] } else { [0, 1, 2] }.map(|k| 3 * f + k));
        let soup = Mesh::new(points, faces.collect()).unwrap();
        for (corner, normal) in corner_normals(&soup).into_iter().enumerate() {
            let radial = soup.triangle(corner / 3)[corner % 3].coords.cast::<f32>();
            assert!(radial.dot(&Vector3::from(normal)).abs() > 0.999);
        }
    }
}
