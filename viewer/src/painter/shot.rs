//! Everything that decides a picture, and its form for the shaders.

use bytemuck::{Pod, Zeroable};
use osculate::nalgebra::Matrix4;

use crate::camera::{Camera, LENS};
use crate::cut::Plane;
use crate::panes::Panes;
use crate::{Color, Item, Scene};

/// How far a decal is brought forward, as a share of its distance: well above the rounding of `f32`.
const DECAL_LIFT: f32 = 1e-4;

#[derive(Clone, PartialEq)]
pub(crate) struct Shot {
    pub scene: Scene,
    pub camera: Camera,
    pub cut: Option<Plane>,
    pub background: Color,
    /// The pixels to the left of the picture, under the panel.
    pub left: u32,
    pub size: [u32; 2],
    pub panes: Panes,
    pub pixels_per_point: f32,
}

/// `Item` in shapes.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniform {
    to_view: [[f32; 4]; 4],
    cut: [f32; 4],
    lens: [f32; 2],
    size: [f32; 2],
    jitter: [f32; 2],
    stroke: f32,
    scale: f32,
    opacity: f32,
    filled: f32,
    lift: f32,
    pixels_per_point: f32,
    origin: [f32; 2],
    padding: [f32; 2],
}

impl Shot {
    /// Positions are taken relative to the camera in `f64`, so only small numbers reach `f32`.
    pub(super) fn uniform(&self, item: &Item, origin: [f32; 2], sample: u32) -> Uniform {
        let Camera { distance, .. } = self.camera;
        let (eye, turn) = (self.camera.eye(), self.camera.axes().transpose());
        let scale = item.shape.0.scale / distance;
        let linear = turn * item.pose.rotation.to_rotation_matrix() * scale;
        let shift = turn * (item.pose * item.shape.0.center - eye) / distance;
        let to_view = Matrix4::new_translation(&shift) * linear.to_homogeneous();
        let cut = self.cut.map_or([0.0, 0.0, 0.0, -1.0], |Plane { point, normal }| {
            (turn * normal).push(normal.dot(&(eye - point)) / distance).cast().into()
        });
        let size = self.panes.size.map(|side| side as f32);
        Uniform {
            to_view: to_view.cast().into(),
            cut,
            lens: [LENS as f32 * size[0] / size[1], LENS as f32],
            size,
            jitter: jitter(sample),
            stroke: item.stroke * self.pixels_per_point,
            scale: scale as f32,
            opacity: item.opacity.min(1.0),
            filled: f32::from(item.filled),
            lift: if item.decal { DECAL_LIFT } else { 0.0 },
            pixels_per_point: self.pixels_per_point,
            origin,
            padding: [0.0; 2],
        }
    }
}

/// Offsets within a pixel, from its middle. Steps by the plastic number's inverse powers spread any
/// count of them evenly.
fn jitter(sample: u32) -> [f32; 2] {
    [0.754_877_7, 0.569_840_3].map(|step| (0.5 + step * sample as f32).fract() - 0.5)
}
