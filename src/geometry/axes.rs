//! Orthonormal axes, as the rows of a matrix.

use nalgebra::Matrix3;

use super::Vector;

/// Right-handed axes, whatever is given: along `first`, and then towards `second`.
pub(crate) fn frame(first: &Vector, second: &Vector) -> Matrix3<f64> {
    let unit = |vector: Vector, least: f64| (vector.norm() > least).then(|| vector.normalize());
    let x = unit(*first, 1e-100).unwrap_or_else(Vector::x);
    let z = unit(*second, 1e-100).and_then(|second| unit(x.cross(&second), 1e-9));
    let y = z.unwrap_or_else(|| Vector::ith(x.iamin(), 1.0)).cross(&x).normalize();
    Matrix3::from_columns(&[x, y, x.cross(&y)]).transpose()
}

/// The eigenvectors of the covariance of some points, given by their offsets from a place among them.
/// `None` if the iteration does not converge.
pub(crate) fn principal_axes(offsets: impl Iterator<Item = Vector>) -> Option<Matrix3<f64>> {
    let (mut count, mut sum, mut squares) = (0.0, Vector::zeros(), Matrix3::zeros());
    for offset in offsets {
        count += 1.0;
        sum += offset;
        squares += offset * offset.transpose();
    }
    eigenvectors(&(squares - sum * sum.transpose() / count))
}

/// The eigenvectors of a symmetric matrix, or `None` if the iteration does not converge.
pub(crate) fn eigenvectors(matrix: &Matrix3<f64>) -> Option<Matrix3<f64>> {
    let vectors = matrix.try_symmetric_eigen(1e-9, 64)?.eigenvectors;
    Some(frame(&vectors.column(0).into(), &vectors.column(1).into()))
}
