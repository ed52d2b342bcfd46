//! Vertices in `f32`, within ±1. Each rounding is monotonic, so AABBs that touch still do.

use std::ops::Range;

use rayon::prelude::*;

use crate::cloth::objects::Objects;
use crate::{Point, Vector};

/// Fewer vertices than this are not worth a second thread.
const GRAIN: usize = 8192;

pub(in crate::cloth) type Rounded = [f32; 3];

/// The vertices at each moment, moved by `-origin` and multiplied by `scale`.
#[derive(Clone, Debug, Default)]
pub(super) struct Rounding {
    pub points: Vec<Vec<Rounded>>,
    pub origin: Point,
    pub scale: f64,
    /// How far the cloth reached from the origin when that was chosen.
    cloth_reach: f64,
}

impl Rounding {
    /// Rounds the `frames`. If the obstacles are `still` and the cloth has not gone far, it rounds the cloth
    /// alone, and returns true.
    pub fn update(&mut self, objects: &Objects, frames: &[&[Point]], still: bool) -> bool {
        let (cloth, all) = (objects.cloth_vertices, frames[0].len());
        let reach = |origin: Point, vertices: Range<usize>| {
            let mut reach = Vector::repeat(1e-150);
            for point in frames.iter().flat_map(|frame| &frame[vertices.clone()]) {
                reach = reach.zip_map(&(point - origin).abs(), greater);
            }
            reach.max()
        };
        let keeps_obstacles =
            still && cloth < all && (0.25..2.0).contains(&(reach(self.origin, 0..cloth) / self.cloth_reach));
        if !keeps_obstacles {
            self.origin = median(objects.cloth(), frames[0]);
            self.cloth_reach = reach(self.origin, 0..cloth);
            self.scale = 0.5 / self.cloth_reach.max(reach(self.origin, cloth..all));
        }
        let (origin, scale, count) = (self.origin, self.scale, if keeps_obstacles { cloth } else { all });
        self.points.resize(frames.len(), Vec::new());
        for (frame, points) in frames.iter().zip(&mut self.points) {
            points.resize(all, [0.0; 3]);
            points[..count].par_chunks_mut(GRAIN).zip(frame.par_chunks(GRAIN)).for_each(|(points, frame)| {
                for (rounded, point) in points.iter_mut().zip(frame) {
                    let arm = (point - origin) * scale;
                    *rounded = [arm.x as f32, arm.y as f32, arm.z as f32];
                }
            });
        }
        keeps_obstacles
    }
}

/// The median of a sample of the cloth. It is the origin, where `f32` is finest: an obstacle may be a vast floor,
/// and a vertex may have flown far off.
fn median(faces: &[[u32; 3]], vertices: &[Point]) -> Point {
    let sample = faces.iter().step_by(faces.len().div_ceil(64)).map(|face| vertices[face[0] as usize]);
    let mut sample: Vec<Point> = sample.collect();
    let middle = sample.len() / 2;
    [0, 1, 2].map(|k: usize| sample.select_nth_unstable_by(middle, |p, q| p[k].total_cmp(&q[k])).1[k]).into()
}

/// Plain comparisons compile to one instruction; `min` and `max` also handle NaN.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
