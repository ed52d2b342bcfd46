//! Answers about cloth, as dicts whose long lists are arrays.

use std::mem::take;

use numpy::{Element, PyArray1, PyArrayMethods};
use osculate::cloth::{
    Advance, Contacts, Crossings, Curve, EdgeEdge, Near, NearEdgeEdge, NearVertexFace, SafeMoves, Untangled,
    VertexFace, Waypoint,
};
use osculate::{Point, Vector};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Object, flat, to_plain};

/// An array with a row for each item.
fn table<'py, T, E: Element, const N: usize>(
    py: Python<'py>,
    items: &[T],
    row: impl Fn(&T) -> [E; N],
) -> PyResult<Object<'py>> {
    let values = Vec::from_iter(items.iter().map(row)).into_flattened();
    Ok(PyArray1::from_vec(py, values).reshape([items.len(), N])?.into_any())
}

fn points<'py>(py: Python<'py>, points: &[Point]) -> PyResult<Object<'py>> {
    table(py, points, |point| [point.x, point.y, point.z])
}

fn list<'py, T>(
    py: Python<'py>,
    items: impl IntoIterator<Item = T>,
    convert: impl Fn(T) -> PyResult<Object<'py>>,
) -> PyResult<Object<'py>> {
    items.into_iter().map(convert).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
}

/// `dict` with more `fields`.
fn with<'py, const N: usize>(dict: Object<'py>, fields: [(&str, Object<'py>); N]) -> PyResult<Object<'py>> {
    fields.into_iter().try_for_each(|(name, value)| dict.set_item(name, value))?;
    Ok(dict)
}

fn dict<'py, const N: usize>(py: Python<'py>, fields: [(&str, Object<'py>); N]) -> PyResult<Object<'py>> {
    with(PyDict::new(py).into_any(), fields)
}

/// A pair of features as 64-bit words, which the Python half views as a record: its indices, its time or distance,
/// its weights and its normal.
#[inline]
fn record<const N: usize>(indices: &[u32], value: f64, [a, b, c, d]: [f64; 4], normal: Vector) -> [u64; N] {
    let numbers = [value, a, b, c, d, normal.x, normal.y, normal.z];
    std::array::from_fn(|k| {
        indices.get(k).map_or_else(|| numbers[k - indices.len()].to_bits(), |&i| i.into())
    })
}

pub fn near(py: Python<'_>, near: Near) -> PyResult<Object<'_>> {
    let faces = |pairs: Vec<NearVertexFace>| {
        table(py, &pairs, |p| record::<10>(&[p.vertex, p.face], p.distance, p.weights, p.normal))
    };
    let edges = |pairs: Vec<NearEdgeEdge>| {
        table(py, &pairs, |p| record::<12>(p.edges.as_flattened(), p.distance, p.weights, p.normal))
    };
    let obstacles = list(py, near.obstacles, |own| {
        let lists =
            dict(py, [("vertex_face", faces(own.vertex_face)?), ("edge_edge", edges(own.edge_edge)?)])?;
        with(lists, [("obstacle_vertex_face", faces(own.obstacle_vertex_face)?)])
    })?;
    let (vertex_face, edge_edge) = (faces(near.vertex_face)?, edges(near.edge_edge)?);
    dict(py, [("vertex_face", vertex_face), ("edge_edge", edge_edge), ("obstacles", obstacles)])
}

/// Without `witnesses` a record ends with its time.
pub fn contacts(py: Python<'_>, mut contacts: Contacts, witnesses: bool) -> PyResult<Object<'_>> {
    let faces = |pairs: Vec<VertexFace>| match witnesses {
        true => table(py, &pairs, |p| record::<10>(&[p.vertex, p.face], p.time, p.weights, p.normal)),
        false => table(py, &pairs, |p| record::<3>(&[p.vertex, p.face], p.time, p.weights, p.normal)),
    };
    let edges = |pairs: Vec<EdgeEdge>| match witnesses {
        true => table(py, &pairs, |p| record::<12>(p.edges.as_flattened(), p.time, p.weights, p.normal)),
        false => table(py, &pairs, |p| record::<5>(p.edges.as_flattened(), p.time, p.weights, p.normal)),
    };
    let obstacles = list(py, take(&mut contacts.obstacles), |own| {
        let lists =
            dict(py, [("vertex_face", faces(own.vertex_face)?), ("edge_edge", edges(own.edge_edge)?)])?;
        with(lists, [("obstacle_vertex_face", faces(own.obstacle_vertex_face)?)])
    })?;
    let (vertex_face, edge_edge) =
        (faces(take(&mut contacts.vertex_face))?, edges(take(&mut contacts.edge_edge))?);
    with(
        to_plain(py, &contacts)?,
        [("vertex_face", vertex_face), ("edge_edge", edge_edge), ("obstacles", obstacles)],
    )
}

pub fn crossings(py: Python<'_>, mut crossings: Crossings) -> PyResult<Object<'_>> {
    let arrays = |pairs: Vec<[u32; 2]>, curves: Option<Vec<Curve>>| -> PyResult<_> {
        let curves = curves.map(|curves| list(py, curves, |curve| points(py, &curve))).transpose()?;
        Ok([
            ("pairs", table(py, &pairs, |pair| pair.map(i64::from))?),
            ("curves", curves.into_bound_py_any(py)?),
        ])
    };
    let obstacles = list(py, take(&mut crossings.obstacles), |mut own| {
        let arrays = arrays(take(&mut own.pairs), own.curves.take())?;
        with(to_plain(py, &own)?, arrays)
    })?;
    let arrays = arrays(take(&mut crossings.pairs), crossings.curves.take())?;
    with(with(to_plain(py, &crossings)?, arrays)?, [("obstacles", obstacles)])
}

pub fn safe_moves(py: Python<'_>, moves: SafeMoves) -> PyResult<Object<'_>> {
    let obstacles = list(py, moves.obstacles, |moves| Ok(flat(py, moves)))?;
    dict(py, [("cloth", flat(py, moves.cloth)), ("obstacles", obstacles)])
}

pub fn advance(py: Python<'_>, mut step: Advance) -> PyResult<Object<'_>> {
    let waypoint = |at: Waypoint| {
        let obstacles = list(py, &at.obstacles, |vertices| points(py, vertices))?;
        dict(py, [("cloth", points(py, &at.cloth)?), ("obstacles", obstacles)])
    };
    let arrays = [("end", waypoint(take(&mut step.end))?), ("via", list(py, take(&mut step.via), waypoint)?)];
    with(to_plain(py, &step)?, arrays)
}

pub fn untangled(py: Python<'_>, mut untangled: Untangled) -> PyResult<Object<'_>> {
    let arrays =
        [("vertices", points(py, &untangled.vertices)?), ("left", crossings(py, take(&mut untangled.left))?)];
    with(to_plain(py, &untangled)?, arrays)
}
