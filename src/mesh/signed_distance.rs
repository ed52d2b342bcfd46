//! The signed distance from points to a mesh.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::Serialize;

use super::InsideGrid;
use crate::error::ensure;
use crate::geometry::tolerance::{MAX_COORDINATE, PLACING_DRIFT};
use crate::geometry::{morton, triangle, unit};
use crate::narrow::closest::{Closest, closest_point};
use crate::{Aabb, Error, Mesh, Point, Result, Vector};

/// A grid for the sign costs a pass over the faces, so it is built only for one point to this many faces.
const FACES_PER_POINT: usize = 4;

/// Points that one thread takes in a row.
const RUN: usize = 256;

/// A point's signed distance to a mesh, and the nearest point of its faces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SignedDistance {
    /// The distance to the faces, negative in the solid.
    pub distance: f64,
    /// The unit vector in which it grows. Within rounding of a face it is that face's outward normal, or
    /// along x if the face has no area.
    pub gradient: Vector,
    /// The nearest point.
    pub point: Point,
    /// A face that holds it.
    pub face: usize,
}

impl Mesh {
    /// The distance from `point` to the faces, up to rounding, with the sign of [`Mesh::contains`].
    ///
    /// A sheet has no negative side. The sign jumps across the cap of a hole, and faces that lie inside
    /// another part count like any other.
    ///
    /// ```
    /// use osculate::{Point, Vector, shapes};
    ///
    /// let found = shapes::builtin("box")?.signed_distance(&Point::new(0.0, 0.25, 0.0))?;
    /// assert_eq!((found.distance, found.gradient), (-0.25, Vector::y()));
    /// # Ok::<(), osculate::Error>(())
    /// ```
    #[doc(alias = "sdf")]
    pub fn signed_distance(&self, point: &Point) -> Result<SignedDistance> {
        check_point(point)?;
        Ok(self.signed_distance_from(0, point))
    }

    /// The same for a finite point. It is faster if the face `guess` is near.
    pub(crate) fn signed_distance_from(&self, guess: usize, point: &Point) -> SignedDistance {
        self.distance_with_sign(point, self.nearest_face_from(guess, point), self.contains(point))
    }

    /// [`Mesh::signed_distance`] for each point: the same answers, faster, on all threads.
    pub fn signed_distance_each(&self, points: &[Point]) -> Result<Vec<SignedDistance>> {
        check_points(points)?;
        rayon::join(|| self.box_tree(), || self.contains(&self.bounds().center()));
        let is_worth_a_grid = FACES_PER_POINT * points.len() >= self.faces().len();
        let grid = is_worth_a_grid.then(|| InsideGrid::new(self, points.len()));
        let is_inside =
            |point| grid.as_ref().map_or_else(|| self.contains(point), |grid| grid.contains(point));
        let answers = points.par_iter().zip(self.nearest_faces(points)).with_min_len(RUN);
        Ok(answers.map(|(point, face)| self.distance_with_sign(point, face, is_inside(point))).collect())
    }

    /// The distance to the faces, or infinity beyond the end of `wanted`. Any face within the start of
    /// `wanted` ends the search.
    #[inline]
    pub(crate) fn distance_within(&self, point: &Point, wanted: RangeInclusive<f64>) -> f64 {
        let wanted = wanted.start().powi(2)..=wanted.end().powi(2);
        let found = self.box_tree().nearest(point, wanted, |face| self.squared_distance(face, point));
        found.map_or(f64::INFINITY, |(_, squared)| squared.sqrt())
    }

    /// In Morton order each point is near the one before, whose face is then a good guess.
    fn nearest_faces(&self, points: &[Point]) -> Vec<usize> {
        let encode = morton::encoder(&Aabb::around(points.iter().copied()));
        let mut order: Vec<(u64, usize)> = points.iter().map(encode).zip(0..).collect();
        order.par_sort_unstable();
        let found: Vec<usize> = (order.par_chunks(RUN))
            .flat_map_iter(|run| {
                run.iter().scan(0, |face, &(_, index)| {
                    *face = self.nearest_face_from(*face, &points[index]);
                    Some(*face)
                })
            })
            .collect();
        let mut faces = vec![0; points.len()];
        order.iter().zip(found).for_each(|(&(_, index), face)| faces[index] = face);
        faces
    }

    /// The nearest face. The `guess` only bounds the search, and does not change the answer.
    fn nearest_face_from(&self, guess: usize, point: &Point) -> usize {
        let wanted = f64::NEG_INFINITY..=self.squared_distance(guess, point);
        let found = self.box_tree().nearest(point, wanted, |face| self.squared_distance(face, point));
        found.map_or(guess, |(face, _)| face)
    }

    #[inline(always)]
    fn squared_distance(&self, face: usize, point: &Point) -> f64 {
        Closest::between(&[*point], &self.triangle(face)).squared()
    }

    fn distance_with_sign(&self, point: &Point, face: usize, is_inside: bool) -> SignedDistance {
        let (corners, sign) = (self.triangle(face), if is_inside { -1.0 } else { 1.0 });
        let nearest = closest_point(&corners, point);
        let distance = (point - nearest).norm();
        let gradient = if distance > PLACING_DRIFT * self.bounds().magnitude() {
            (point - nearest) * (sign / distance)
        } else {
            let outward = if self.solid().facings[face] < 0 { -1.0 } else { 1.0 };
            unit(&(triangle::vector_area(&corners) * outward)).unwrap_or_else(Vector::x)
        };
        // Adding zero turns -0 into 0.
        SignedDistance {
            distance: sign * distance + 0.0,
            gradient: gradient + Vector::zeros(),
            point: nearest,
            face,
        }
    }
}

pub(crate) fn check_point(point: &Point) -> Result<()> {
    ensure!(
        point.iter().all(|c| c.abs() <= MAX_COORDINATE),
        "a coordinate is not a number within ±{MAX_COORDINATE:e}"
    );
    Ok(())
}

pub(crate) fn check_points(points: &[Point]) -> Result<()> {
    points.iter().enumerate().try_for_each(|(index, point)| {
        check_point(point).map_err(|cause| Error::Invalid(format!("point {index}: {cause}")))
    })
}
