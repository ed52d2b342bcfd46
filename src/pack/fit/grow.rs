//! Grows spheres that nearly cover until they do, and proves it.

use super::{AssignedSurface, CellCorner, CornerFinder, LevelSpheres, NormalizedMesh, PowerCells};
use crate::geometry::power::PowerDiagram;
use crate::spheres::{Union, prove_union};
use crate::{Error, Point, Progress, Result, Sphere};

impl NormalizedMesh<'_> {
    /// Grows each sphere to the farthest corner of its cell's part: first of the surface, then of the solid.
    /// A corner of power p lies on the sphere of squared radius r² + p.
    pub fn grow(&self, surface: &AssignedSurface, level: &mut LevelSpheres) {
        let thresholds = vec![0.0f64; level.spheres.len()];
        for inside in [false, true] {
            let pick = |corner: CellCorner, _: &Point, power: f64| Some((corner, power));
            let corners = match inside {
                false => CornerFinder::new(surface).run(&PowerCells::of(level, None), &thresholds, pick),
                true => {
                    vec![self.inside_corners(
                        &PowerDiagram::new(&level.spheres, &Self::REGION),
                        &thresholds,
                        pick,
                    )]
                }
            };
            let mut deficits = thresholds.clone();
            for (corner, power) in corners.iter().flatten() {
                corner
                    .spheres()
                    .iter()
                    .for_each(|&k| deficits[k as usize] = deficits[k as usize].max(*power));
            }
            for (sphere, deficit) in
                level.spheres.iter_mut().zip(deficits).filter(|(_, deficit)| *deficit > 0.0)
            {
                sphere.radius = (sphere.radius * sphere.radius + deficit).sqrt();
            }
        }
    }

    /// Pads the spheres, proves that they cover, and returns them in the mesh's frame.
    ///
    /// The proof fails only if rounding misled [`Self::grow`]. Then it is retried with eight times the
    /// padding, and `progress` is told of each retry, so that tests can count them.
    pub fn prove(&self, level: &mut LevelSpheres, progress: &Progress) -> Result<Vec<Sphere>> {
        let mut padding = self.padding;
        while padding.is_finite() {
            let pad = |sphere: Sphere| Sphere::new(sphere.center, sphere.radius + padding);
            let spheres: Vec<Sphere> =
                level.spheres.iter().map(|sphere| pad(self.frame.to_world(sphere))).collect();
            let cover = prove_union(self.mesh, &Union::new(&spheres), &Progress::default())?;
            if cover.covers_solid.unwrap_or(cover.covers_surface) {
                // The next level must partition the surface among exactly these.
                level.spheres = spheres.iter().map(|sphere| self.frame.to_local(sphere)).collect();
                return Ok(spheres);
            }
            progress.report("retrying the proof with more padding", 0, 1)?;
            padding *= 8.0;
        }
        Err(Error::Invalid("the spheres could not be grown to cover the mesh".into()))
    }
}
