//! COLLADA: the visual scene, at rest. Its `unit` is applied and its `up_axis` is not, as in RViz.

mod geometry;
mod values;

use std::path::Path;

use hashbrown::HashMap;
use nalgebra::{Isometry3, Matrix3, Matrix4, Unit};
use roxmltree::{Document, NodeId};

use self::values::{Ids, numbers, within};
use super::builder::{Shape, check_size};
use super::fault::{Parsed, quoted, refuse, require};
use super::fields::Fields;
use super::input::read_text;
use super::limits::MAX_NESTING;
use super::scene::{self, Node, Size, Source};
use super::xml::{self, Element, child, children, tag};
use crate::{Place, Progress, Vector};

/// The kinds of `<geometry>` other than `<mesh>`, none of which lists triangles.
const SKIPPED: [&str; 3] = ["convex_mesh", "brep", "spline"];

pub(super) fn read(path: &Path, progress: &Progress) -> Parsed<Shape> {
    xml::repair_and_read(&mut read_text(path)?, path, |document| read_document(document, progress))?
}

fn read_document(document: &Document<'_>, progress: &Progress) -> Parsed<Shape> {
    let root = document.root_element();
    require!(tag(root) == "COLLADA", "the root element is {}, not `COLLADA`", quoted(tag(root)));
    let ids = Ids::of(root.descendants());
    let mut file = ColladaScene { document, ids, shapes: HashMap::new(), loaded: Size::default() };
    let nodes = file.nodes(root)?;
    let geometries = children(root, "library_geometries").flat_map(|library| children(library, "geometry"));
    let kinds = geometries.flat_map(|geometry| geometry.children()).map(tag);
    let skipped = kinds.filter(|kind| SKIPPED.contains(kind)).map(|kind| format!("<{kind}>")).collect();
    Ok(Shape { skipped, unit: Some(unit(root)?), ..scene::flatten(&nodes, 0, &mut file, progress)? })
}

fn unit(root: Element<'_>) -> Parsed<f64> {
    let Some(unit) = child(root, "asset").and_then(|asset| child(asset, "unit")) else { return Ok(1.0) };
    within(unit, || {
        let meters = Fields::new(unit.attribute("meter").unwrap_or("1").as_bytes()).number()?;
        require!(meters > 0.0 && meters.is_finite(), "the unit is {meters} meters");
        Ok(meters)
    })
}

/// The transform that a child of a `<node>` stands for, if it is one.
fn transform(element: Element<'_>) -> Parsed<Option<Matrix4<f64>>> {
    Ok(Some(match tag(element) {
        "matrix" => Matrix4::from_row_slice(&numbers::<16>(element)?),
        "translate" => Matrix4::new_translation(&numbers::<3>(element)?.into()),
        "scale" => Matrix4::new_nonuniform_scaling(&numbers::<3>(element)?.into()),
        "rotate" => {
            let [x, y, z, degrees] = numbers(element)?;
            let Some(axis) = Unit::try_new(Vector::new(x, y, z), 0.0) else { return Ok(None) };
            // Rodrigues' formula, with sines that are the same on every machine.
            let (sine, cosine) = libm::sincos(degrees.to_radians());
            let along = *axis * axis.transpose();
            (along + (Matrix3::identity() - along) * cosine + axis.cross_matrix() * sine).to_homogeneous()
        }
        "lookat" => {
            let values = numbers::<9>(element)?;
            let [eye, target, up] = [0, 3, 6].map(|k| Vector::from_row_slice(&values[k..k + 3]));
            Isometry3::look_at_rh(&eye.into(), &target.into(), &up).inverse().to_homogeneous()
        }
        "skew" if numbers::<7>(element)?[0] != 0.0 => {
            return within(element, || refuse!("<skew> is not read: export with transforms as matrices"));
        }
        _ => return Ok(None),
    }))
}

/// Shapes and origins are named by their element's number in the document.
struct ColladaScene<'a> {
    document: &'a Document<'a>,
    ids: Ids<'a>,
    shapes: HashMap<usize, Shape>,
    loaded: Size,
}

impl<'a> ColladaScene<'a> {
    fn element(&self, number: usize) -> Element<'a> {
        self.document.get_node(NodeId::from(number)).expect("the number came from this document")
    }

    /// One node for each element that the scene reaches, with the root first.
    fn nodes(&self, root: Element<'a>) -> Parsed<Vec<Node>> {
        let in_library = |library, kind| children(root, library).flat_map(move |l| children(l, kind));
        let scene = match child(root, "scene").and_then(|scene| child(scene, "instance_visual_scene")) {
            Some(instance) => Some(self.ids.follow(instance, "url", &["visual_scene"])?),
            None => in_library("library_visual_scenes", "visual_scene").next(),
        };
        let mut elements = vec![scene.unwrap_or(root)];
        let mut indices: HashMap<NodeId, usize> = HashMap::from([(elements[0].id(), 0)]);
        let mut nodes = Vec::new();
        while let Some(&element) = elements.get(nodes.len()) {
            let (mut node, mut below) = self.node(element)?;
            if element == root {
                below.extend(in_library("library_geometries", "geometry"));
            }
            for part in below {
                node.children.push(*indices.entry(part.id()).or_insert_with(|| {
                    elements.push(part);
                    elements.len() - 1
                }));
            }
            nodes.push(node);
        }
        nodes[0].transform = Matrix4::new_scaling(unit(root)?);
        Ok(nodes)
    }

    /// A node without its children, and the elements that these stand for.
    fn node(&self, element: Element<'a>) -> Parsed<(Node, Vec<Element<'a>>)> {
        let origin = element.id().get_usize();
        let mut node = Node { transform: Matrix4::identity(), shape: None, children: Vec::new(), origin };
        let mut below = Vec::new();
        if matches!(tag(element), "geometry" | "controller") {
            let (geometry, bind_shape) = self.controlled(element)?;
            (node.shape, node.transform) = (Some(geometry.id().get_usize()), bind_shape);
            return Ok((node, below));
        }
        for part in element.children() {
            match tag(part) {
                "node" => below.push(part),
                "instance_node" => below.push(self.ids.follow(part, "url", &["node", "visual_scene"])?),
                "instance_geometry" => below.push(self.ids.follow(part, "url", &["geometry"])?),
                "instance_controller" => below.push(self.ids.follow(part, "url", &["controller"])?),
                _ => node.transform *= transform(part)?.unwrap_or_else(Matrix4::identity),
            }
        }
        Ok((node, below))
    }

    /// The geometry under a chain of skins and morphs, and where they bind it.
    fn controlled(&self, mut element: Element<'a>) -> Parsed<(Element<'a>, Matrix4<f64>)> {
        let mut bind_shape = Matrix4::identity();
        for _ in 0..MAX_NESTING {
            let Some(control) = child(element, "skin").or_else(|| child(element, "morph")) else {
                return Ok((element, bind_shape));
            };
            if let Some(matrix) = child(control, "bind_shape_matrix") {
                bind_shape *= Matrix4::from_row_slice(&numbers::<16>(matrix)?);
            }
            element = self.ids.follow(control, "source", &["geometry", "controller"])?;
        }
        within(element, || refuse!("the controller is its own source"))
    }
}

impl Source for ColladaScene<'_> {
    fn size(&mut self, geometry: usize) -> Parsed<Size> {
        let size = |shape: &Shape| Size::new(shape.vertices.len(), shape.faces.len());
        if !self.shapes.contains_key(&geometry) {
            let shape = geometry::read(self.element(geometry), &self.ids)?;
            // Many geometries may draw on one array, so the size of the file does not bound their sum.
            self.loaded.add(size(&shape));
            check_size(self.loaded.vertices, self.loaded.triangles)?;
            self.shapes.insert(geometry, shape);
        }
        Ok(size(&self.shapes[&geometry]))
    }

    fn shape(&mut self, geometry: usize) -> Parsed<Shape> {
        Ok(self.shapes.remove(&geometry).expect("a shape is measured before it is placed"))
    }

    fn place(&self, origin: usize) -> Place {
        Place::Line(xml::line(self.element(origin)))
    }
}
