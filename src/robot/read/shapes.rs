//! The shapes of each link of a URDF.

use std::path::PathBuf;

use super::meshes::MeshLoader;
use super::options::RobotOptions;
use crate::formats::xml::{Element, child, children, tag};
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::robot::CollisionShape;
use crate::robot::files::findings::Findings;
use crate::robot::files::xml::Xml;
use crate::robot::geometry::{Shapes, capsule, prism};
use crate::{Result, Sphere, Vector, shapes};

/// A mesh is suspect if it is larger than this in metres, and than this many of the longest joint offset.
const SUSPECT_SIZE: f64 = 10.0;

pub(super) struct ShapeLoader<'a> {
    urdf: &'a Xml,
    options: &'a RobotOptions,
    /// The longest offset of a joint.
    longest_offset: f64,
    meshes: MeshLoader<'a>,
}

impl<'a> ShapeLoader<'a> {
    pub fn new(urdf: &'a Xml, options: &'a RobotOptions, longest_offset: f64) -> Self {
        Self { urdf, options, longest_offset, meshes: MeshLoader::new(urdf, options) }
    }

    pub fn into_files(self) -> impl Iterator<Item = PathBuf> {
        self.meshes.into_files()
    }

    /// The name of the link's elements that are its shapes.
    pub fn kind(&self, link: Element<'_>) -> &'static str {
        if self.options.visual && child(link, "visual").is_some() { "visual" } else { "collision" }
    }

    pub fn shapes(
        &mut self,
        link: Element<'_>,
        name: &str,
        findings: &mut Findings,
        warnings: &mut Vec<String>,
    ) -> Result<Shapes> {
        let (urdf, mut found) = (self.urdf, Shapes::default());
        for element in children(link, self.kind(link)) {
            let origin = urdf.origin(element)?;
            for shape in urdf.shapes(element, name, findings)? {
                let mut size =
                    |attribute| sizes::<1>(urdf, shape, attribute, name, findings).map(|[size]| size);
                // The facets touch the round shape, so the radius must take up the rounding of their corners.
                let padded = |radius: f64, length: f64| {
                    radius + FRAME_DRIFT * (radius + length + origin.translation.vector.norm())
                };
                match kind_of(shape) {
                    "sphere" => {
                        let (center, radius) = (origin.translation.vector.into(), size("radius")?);
                        // URDFs mark a frame with a sphere of no size.
                        found.balls.extend((radius > 0.0).then(|| Sphere::new(center, radius)));
                    }
                    "box" => {
                        let size = sizes(urdf, shape, "size", name, findings)?.into();
                        let cube = shapes::cuboid(Vector::repeat(1.0))?;
                        found.add_primitive(CollisionShape::Box { size }, &cube, &size, &origin);
                    }
                    "cylinder" => {
                        let length = size("length")?;
                        let radius = padded(size("radius")?, length);
                        let scale = Vector::new(radius, radius, length);
                        found.add_primitive(
                            CollisionShape::Cylinder { radius, length },
                            &prism(1.0, 1.0)?,
                            &scale,
                            &origin,
                        );
                    }
                    "capsule" => {
                        let length = size("length")?;
                        let radius = padded(size("radius")?, length);
                        let (mesh, scale) = (capsule(radius, length)?, Vector::repeat(1.0));
                        found.add_primitive(
                            CollisionShape::Capsule { radius, length },
                            &mesh,
                            &scale,
                            &origin,
                        );
                    }
                    "ellipsoid" => {
                        // A polyhedron around the unit ball is still around it when both are stretched.
                        let axes = Vector::new(size("a")?, size("b")?, size("c")?);
                        found.add(&around_unit_ball()?, &axes.map(|axis| padded(axis, axes.max())), &origin);
                    }
                    _ => {
                        let scale = match urdf.numbers(shape, "scale") {
                            Ok([uniform]) => Vector::repeat(uniform),
                            Err(_) => urdf.numbers_or(Some(shape), "scale", [1.0; 3])?.into(),
                        };
                        let Some(mesh) = self.meshes.load(shape, name, findings, warnings)? else { continue };
                        let size = mesh.bounds().extents().component_mul(&scale).norm();
                        if size > SUSPECT_SIZE * self.longest_offset.max(1.0) {
                            warnings.push(format!(
                                "a mesh of link `{name}` is {size:.0} m across: if its units are millimetres, \
                                 give it scale=\"0.001 0.001 0.001\""
                            ));
                        }
                        found.add(mesh, &scale, &origin);
                    }
                }
            }
        }
        Ok(found)
    }
}

/// A polyhedron whose faces lie on or outside the unit ball.
fn around_unit_ball() -> Result<crate::Mesh> {
    let inside = shapes::sphere(1.0, 4)?;
    let height = |[a, b, c]: [crate::Point; 3]| (b - a).cross(&(c - a)).normalize().dot(&a.coords);
    shapes::sphere(1.0 / inside.triangles().map(height).fold(1.0, f64::min), 4)
}

/// The lengths in an attribute of a shape. urdfdom lets them be negative.
fn sizes<const N: usize>(
    urdf: &Xml,
    shape: Element<'_>,
    attribute: &str,
    link: &str,
    findings: &mut Findings,
) -> Result<[f64; N]> {
    let sizes = urdf.numbers(shape, attribute)?;
    if sizes.iter().any(|&size| size < 0.0) {
        findings.add("negative sizes are taken without their sign, in these links", link);
    }
    Ok(sizes.map(f64::abs))
}

/// A shape's tag. An undeclared `drake:` has become part of it.
fn kind_of(shape: Element<'_>) -> &str {
    tag(shape).trim_start_matches("drake_")
}

impl Xml {
    /// The shapes in a `<collision>` or a `<visual>` of a `link`. A tag that is not known may stand beside a shape.
    /// Alone it is refused, since it would be a shape that nothing covers.
    fn shapes<'a>(
        &self,
        element: Element<'a>,
        link: &str,
        findings: &mut Findings,
    ) -> Result<Vec<Element<'a>>> {
        let inside = children(element, "geometry").flat_map(|e| e.children()).filter(Element::is_element);
        let (shapes, others): (Vec<_>, Vec<_>) = inside.partition(|&shape| {
            matches!(kind_of(shape), "mesh" | "box" | "cylinder" | "capsule" | "sphere" | "ellipsoid")
        });
        match (shapes.len(), others.first()) {
            (0, Some(&other)) => {
                let known = "a mesh, box, cylinder, capsule, sphere or ellipsoid";
                let error =
                    self.fault(other, format!("link `{link}` has a <{:.60}>, not {known}", tag(other)));
                return Err(self.unless_xacro(element, error));
            }
            (0, None) => {
                findings.add("elements with no shape in a <geometry> are left out, in these links", link)
            }
            (1, None) => {}
            (1, Some(_)) => {
                findings.add("other tags beside the shape in a <geometry> are ignored, in these links", link)
            }
            _ => findings
                .add("every shape of an element counts, though other loaders take one, in these links", link),
        }
        Ok(shapes)
    }
}
