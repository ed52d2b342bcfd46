//! From spheres that nearly cover to spheres that are proven to.

use super::{Cells, Corner, Layout, Subject, Surface, Sweep};
use crate::geometry::power::Diagram;
use crate::spheres::{Union, prove_union};
use crate::{Error, Point, Progress, Result, Sphere};

impl Subject<'_> {
    /// Grows each sphere to the farthest corner of its cell's part: first of the surface, then of the solid.
    pub fn grow(&self, surface: &Surface, layout: &mut Layout) {
        let floors = vec![0.0f64; layout.spheres.len()];
        for inside in [false, true] {
            let pick = |corner: Corner, _: &Point, power: f64| Some((corner, power));
            let corners = match inside {
                false => Sweep::new(surface).run(&Cells::of(layout, None), &floors, pick),
                true => {
                    vec![self.inside_corners(&Diagram::new(&layout.spheres, &Self::REGION), &floors, pick)]
                }
            };
            let mut lacks = floors.clone();
            for (corner, power) in corners.iter().flatten() {
                corner.spheres().iter().for_each(|&k| lacks[k as usize] = lacks[k as usize].max(*power));
            }
            for (sphere, lack) in layout.spheres.iter_mut().zip(lacks).filter(|(_, lack)| *lack > 0.0) {
                sphere.radius = (sphere.radius * sphere.radius + lack).sqrt();
            }
        }
    }

    /// Pads the spheres, proves that they cover, and returns them in the mesh's frame.
    ///
    /// The proof fails only if rounding misled [`Self::grow`]. Then it is retried with eight times the
    /// padding, and `progress` is told of each retry, so that tests can count them.
    pub fn prove(&self, layout: &mut Layout, progress: &Progress) -> Result<Vec<Sphere>> {
        let mut padding = self.padding;
        while padding.is_finite() {
            let pad = |sphere: Sphere| Sphere::new(sphere.center, sphere.radius + padding);
            let spheres: Vec<Sphere> =
                layout.spheres.iter().map(|sphere| pad(self.to_world(sphere))).collect();
            let cover = prove_union(self.mesh, &Union::new(&spheres), &Progress::default())?;
            if cover.covers_solid.unwrap_or(cover.covers_surface) {
                // The next level must share out the surface among exactly these.
                layout.spheres = spheres.iter().map(|sphere| self.to_local(sphere)).collect();
                return Ok(spheres);
            }
            progress.report("retrying the proof with more padding", 0, 1)?;
            padding *= 8.0;
        }
        Err(Error::Invalid("the spheres could not be grown to cover the mesh".into()))
    }
}
