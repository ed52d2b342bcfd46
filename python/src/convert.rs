//! Values on their way between Python and the library. The Python half has checked every array's shape.

use std::io::ErrorKind;

use numpy::{Element, PyArray1, PyReadonlyArrayDyn};
use osculate::{Error, Point};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOverflowError, PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pythonize::Depythonizer;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub type Floats<'py> = PyReadonlyArrayDyn<'py, f64>;
pub type Object<'py> = Bound<'py, PyAny>;

pub fn exception(error: Error) -> PyErr {
    match &error {
        // pyo3 picks the subclass of `OSError` by the kind.
        Error::Io { source, .. } => {
            let kind = Some(source.kind()).filter(|kind| *kind != ErrorKind::OutOfMemory);
            std::io::Error::new(kind.unwrap_or(ErrorKind::Other), error.to_string()).into()
        }
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Issues each message as a `UserWarning`, at the line that called the package.
pub fn warn(py: Python<'_>, messages: &[String]) -> PyResult<()> {
    let (warn, category) = (py.import("warnings")?.getattr("warn")?, py.get_type::<PyUserWarning>());
    messages.iter().try_for_each(|message| warn.call1((message, &category, 2)).map(drop))
}

/// Reads dicts, lists and numbers. An error names the field.
pub fn from_plain<T: DeserializeOwned>(object: &Object<'_>) -> PyResult<T> {
    let read = serde_path_to_error::deserialize(&mut Depythonizer::from_object(object));
    read.map_err(|error| {
        // Python's calls take the fields of these two as arguments of their own.
        let path = error.path().to_string();
        let field = path.trim_start_matches("budget.").trim_start_matches("job.").trim_start_matches('.');
        let (py, cause) = (object.py(), PyErr::from(error.into_inner()));
        let text = match cause.is_instance_of::<PyOverflowError>(py) {
            true => "the number is out of range".into(),
            false => cause.value(py).to_string(),
        };
        let text = if field.is_empty() { text } else { format!("{field}: {text}") };
        match cause.is_instance_of::<PyTypeError>(py) {
            true => PyTypeError::new_err(text),
            false => PyValueError::new_err(text),
        }
    })
}

/// Reads options, which must pass their `check` even if there is no case to use them on.
pub fn checked<T: DeserializeOwned>(
    object: &Object<'_>,
    check: fn(&T) -> osculate::Result<()>,
) -> PyResult<T> {
    let options = from_plain(object)?;
    check(&options).map_err(exception)?;
    Ok(options)
}

pub fn to_plain<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Object<'py>> {
    Ok(pythonize::pythonize(py, value)?)
}

/// A copy, since Python may change the array once the GIL is let go.
pub fn rows<T: Element + Copy, const N: usize>(array: &PyReadonlyArrayDyn<'_, T>) -> PyResult<Vec<[T; N]>> {
    Ok(array.as_slice()?.as_chunks().0.to_vec())
}

pub fn points(array: &Floats<'_>) -> PyResult<Vec<Point>> {
    Ok(array.as_slice()?.as_chunks().0.iter().copied().map(Point::from).collect())
}

/// A flat array, for the Python half to shape.
pub fn flat<T: Element>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Object<'_> {
    PyArray1::from_iter(py, values).into_any()
}
