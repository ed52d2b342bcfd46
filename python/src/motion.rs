//! Poses and motions, in batches.

use numpy::PyUntypedArrayMethods;
use osculate::motion::{Motion, Screw};
use osculate::nalgebra::Matrix4;
use osculate::{Error, Point, Pose, Result, Vector};
use pyo3::prelude::*;

use crate::convert::{Floats, Object, exception, flat};

/// Paths of shape (cases, poses, 7), and perhaps a row for each case: the 8 numbers of a screw or the 9 of
/// straight travel with spin, from its one pose, or the 3 of the point that travels straight between its poses.
pub type MotionsIn<'py> = (Floats<'py>, Option<Floats<'py>>);

/// Reads each of `items`. Of several, the one at fault is named.
fn numbered<I, T>(
    kind: &str,
    items: impl ExactSizeIterator<Item = I>,
    read: impl Fn(I) -> Result<T>,
) -> PyResult<Vec<T>> {
    let is_batch = items.len() > 1;
    let blame =
        |index, error| if is_batch { Error::Invalid(format!("{kind} {index}: {error}")) } else { error };
    items
        .enumerate()
        .map(|(index, item)| read(item).map_err(|error| exception(blame(index, error))))
        .collect()
}

/// From rows of 3, 7 or 16 numbers.
pub fn poses(array: &Floats<'_>) -> PyResult<Vec<Pose>> {
    let width = array.shape().last().copied().unwrap_or(1).max(1);
    numbered("pose", array.as_slice()?.chunks_exact(width), |numbers| match numbers.len() {
        16 => Matrix4::from_row_slice(numbers).try_into(),
        _ => Pose::new(numbers),
    })
}

pub fn motions((paths, rows): &MotionsIn<'_>) -> PyResult<Vec<Motion>> {
    let (poses, count) = (poses(paths)?, paths.shape()[0]);
    let numbers = rows.as_ref().map_or(Ok(&[][..]), |rows| rows.as_slice())?;
    let (width, kind) =
        (numbers.len() / count.max(1), if numbers.len() == 8 * count { "screw" } else { "path" });
    numbered(kind, poses.chunks(paths.shape()[1].max(1)).enumerate(), |(case, path)| {
        match (path, &numbers[case * width..][..width]) {
            (&[start], &[x, y, z, px, py, pz, angle, slide]) => {
                let screw = Screw::about(&Vector::new(x, y, z), &Point::new(px, py, pz), angle, slide)?;
                Ok(Motion::screw(start, screw))
            }
            (&[start], row @ [_, _, _, _, _, _, _, _, _]) => {
                let [center, travel, turn] =
                    [0, 3, 6].map(|first| Vector::from_row_slice(&row[first..][..3]));
                Motion::spinning(start, &center.into(), &travel, &turn)
            }
            (_, &[x, y, z]) => Motion::straight_through(path, &Point::new(x, y, z)),
            (&[from, to], _) => Ok(Motion::between(from, to)),
            _ => Motion::through(path),
        }
    })
}

/// The case's own item, or the one that serves all cases.
pub fn pick<T>(items: &[T], case: usize) -> &T {
    &items[case.min(items.len() - 1)]
}

#[pyfunction]
pub fn pose_vectors<'py>(py: Python<'py>, array: Floats<'_>) -> PyResult<Object<'py>> {
    Ok(flat(py, poses(&array)?.into_iter().flat_map(<[f64; 7]>::from)))
}

/// The matrix of each motion at each time.
#[pyfunction]
pub fn poses_at<'py>(py: Python<'py>, given: MotionsIn<'_>, times: Floats<'_>) -> PyResult<Object<'py>> {
    let (motions, times) = (motions(&given)?, times.as_slice()?);
    let poses = motions.iter().flat_map(|motion| times.iter().map(|&time| motion.pose_at(time)));
    Ok(matrices(py, poses))
}

/// Each pose's 4x4 matrix, row by row.
pub fn matrices(py: Python<'_>, poses: impl IntoIterator<Item = Pose>) -> Object<'_> {
    let by_rows =
        |pose: Pose| pose.rotation().to_homogeneous().append_translation(pose.translation()).transpose();
    flat(py, poses.into_iter().flat_map(|pose| <[[f64; 4]; 4]>::from(by_rows(pose))).flatten())
}
