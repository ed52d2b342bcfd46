//! The shapes of each link of a URDF.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::options::RobotOptions;
use super::paths;
use crate::formats::xml::{Element, child, children};
use crate::formats::{ReadOptions, read_mesh_with_warnings};
use crate::geometry::tolerance::FRAME_DRIFT;
use crate::robot::Shape;
use crate::robot::files::xml::Xml;
use crate::robot::geometry::{Shapes, capsule, prism};
use crate::{Mesh, Result, Sphere, Vector, shapes};

/// A mesh is suspect if it is larger than this in metres, and than this many of the longest joint offset.
const SUSPECT_SIZE: f64 = 10.0;

pub(super) struct ShapeLoader<'a> {
    urdf: &'a Xml,
    options: &'a RobotOptions,
    /// The longest offset of a joint.
    longest_offset: f64,
    meshes: BTreeMap<PathBuf, Mesh>,
}

impl<'a> ShapeLoader<'a> {
    pub fn new(urdf: &'a Xml, options: &'a RobotOptions, longest_offset: f64) -> Self {
        Self { urdf, options, longest_offset, meshes: BTreeMap::new() }
    }

    pub fn into_files(self) -> impl Iterator<Item = PathBuf> {
        self.meshes.into_keys()
    }

    /// The name of the link's elements that are its shapes.
    pub fn kind(&self, link: Element<'_>) -> &'static str {
        if self.options.visual && child(link, "visual").is_some() { "visual" } else { "collision" }
    }

    pub fn shapes(&mut self, link: Element<'_>, name: &str, warnings: &mut Vec<String>) -> Result<Shapes> {
        let (urdf, mut found) = (self.urdf, Shapes::default());
        for element in children(link, self.kind(link)) {
            let (origin, shape) = (urdf.origin(element)?, urdf.shape(element)?);
            // The facets touch the round shape, so the radius must take up the rounding of their corners.
            let round = |shape| -> Result<[f64; 2]> {
                let ([radius], [length]) = (urdf.lengths(shape, "radius")?, urdf.lengths(shape, "length")?);
                Ok([radius + FRAME_DRIFT * (radius + length + origin.translation.vector.norm()), length])
            };
            match shape.tag_name().name() {
                "sphere" => {
                    let [radius] = urdf.lengths(shape, "radius")?;
                    // URDFs mark a frame with a sphere of no size.
                    found.balls.extend(
                        (radius > 0.0).then(|| Sphere::new(origin.translation.vector.into(), radius)),
                    );
                }
                "box" => {
                    let size = urdf.lengths(shape, "size")?.into();
                    found.add_primitive(
                        Shape::Box { size },
                        &shapes::cuboid(Vector::repeat(1.0))?,
                        &size,
                        &origin,
                    );
                }
                "cylinder" => {
                    let [radius, length] = round(shape)?;
                    let (true_shape, scale) =
                        (Shape::Cylinder { radius, length }, Vector::new(radius, radius, length));
                    found.add_primitive(true_shape, &prism(1.0, 1.0)?, &scale, &origin);
                }
                // The second is `<drake:capsule>` with its prefix undeclared.
                "capsule" | "drake_capsule" => {
                    let [radius, length] = round(shape)?;
                    let true_shape = Shape::Capsule { radius, length };
                    found.add_primitive(true_shape, &capsule(radius, length)?, &Vector::repeat(1.0), &origin);
                }
                "mesh" => {
                    let scale = match urdf.numbers(shape, "scale") {
                        Ok([uniform]) => Vector::repeat(uniform),
                        Err(_) => urdf.numbers_or(Some(shape), "scale", [1.0; 3])?.into(),
                    };
                    let largest = SUSPECT_SIZE * self.longest_offset.max(1.0);
                    let mesh = self.mesh(shape, name, warnings)?;
                    let size = mesh.bounds().extents().component_mul(&scale).norm();
                    if size > largest {
                        warnings.push(format!(
                            "a mesh of link `{name}` is {size:.0} m across: if its units are millimetres, give \
                             it scale=\"0.001 0.001 0.001\""
                        ));
                    }
                    found.add(mesh, &scale, &origin);
                }
                other => {
                    let cause = format!(
                        "link `{name}` has a <{other:.60}>, not a mesh, box, cylinder, capsule or sphere"
                    );
                    return Err(urdf.fault(shape, cause));
                }
            }
        }
        Ok(found)
    }

    fn mesh(&mut self, shape: Element<'_>, link: &str, warnings: &mut Vec<String>) -> Result<&Mesh> {
        let (urdf, name) = (self.urdf, self.urdf.attribute(shape, "filename")?);
        let path = paths::find(name, &urdf.file.path, &self.options.packages).map_err(|tried| {
            let tried: Vec<String> = tried.iter().map(|place| place.display().to_string()).collect();
            let package = paths::in_a_package(name).and_then(|rest| rest.split_once('/'));
            let hint = package.map(|(package, _)| {
                format!(". Name its folder with the option `packages`, as {package}=DIR")
            });
            let (tried, hint) = (tried.join(", "), hint.unwrap_or_default());
            urdf.fault(shape, format!("the mesh `{name}` of link `{link}` is not found; tried {tried}{hint}"))
        })?;
        if let Some(package) = paths::guessed_package(name, &path, &self.options.packages) {
            let warning =
                format!("package `{package}` is not found, so its files are taken from near the URDF");
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
        if !self.meshes.contains_key(&path) {
            let (mesh, skipped) = read_mesh_with_warnings(&path, &ReadOptions::default())
                .map_err(|error| urdf.fault(shape, format!("link `{link}`: {error}")))?;
            warnings.extend(skipped);
            self.meshes.insert(path.clone(), mesh);
        }
        Ok(&self.meshes[&path])
    }
}

impl Xml {
    /// The one shape of a `<collision>` or a `<visual>`.
    pub fn shape<'a>(&self, element: Element<'a>) -> Result<Element<'a>> {
        let mut shapes = children(element, "geometry").flat_map(|e| e.children()).filter(Element::is_element);
        match (shapes.next(), shapes.next()) {
            (Some(shape), None) => Ok(shape),
            _ => Err(self.fault(
                element,
                format!("<{}> needs one shape in one <geometry>", element.tag_name().name()),
            )),
        }
    }
}
