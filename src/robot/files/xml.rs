//! URDF and SRDF files as XML, and the values of their attributes.

use std::path::Path;

use nalgebra::{Isometry3, UnitQuaternion};
use roxmltree::Document;

use super::text::Text;
use crate::formats::xml::{self, Element, child};
use crate::geometry::tolerance::MAX_COORDINATE;
use crate::robot::joints::axis_angle;
use crate::{Error, Result, Vector};

/// A URDF or SRDF file.
#[derive(Debug)]
pub(in crate::robot) struct Xml {
    pub file: Text,
    /// The text as valid XML, with the same offsets.
    repaired: String,
}

impl Xml {
    pub fn read(path: &Path) -> Result<Self> {
        let file = Text::read(path)?;
        let mut repaired = file.text.clone();
        xml::repair_and_read(&mut repaired, path, |_| ())?;
        Ok(Self { file, repaired })
    }

    /// The document, whose root is a `<robot>` with no macro in it.
    pub fn document(&self) -> Result<Document<'_>> {
        let document = xml::parse(&self.repaired, &self.file.path)?;
        let root = document.root_element();
        let is_macro = |element: &Element<'_>| self.file.text[element.range()].starts_with("<xacro:");
        if let Some(element) = root.descendants().filter(Element::is_element).find(is_macro) {
            return Err(self.needs_xacro(element));
        }
        match root.tag_name().name() {
            "robot" => Ok(document),
            other => Err(self.fault(root, format!("the root element is <{other:.60}>, not <robot>"))),
        }
    }

    fn needs_xacro(&self, element: Element<'_>) -> Error {
        let path = &self.file.path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let plain = match path.extension().is_some_and(|extension| extension == "xacro") {
            true if stem.contains('.') => stem.into_owned(),
            true => format!("{stem}.urdf"),
            false => format!("expanded-{}", path.file_name().unwrap_or_default().display()),
        };
        let [from, to] = [path.display().to_string(), plain].map(|name| {
            let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
            if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) }
        });
        self.fault(element, format!("this is a xacro file: expand it first, with `xacro {from} -o {to}`"))
    }

    pub fn fault(&self, element: Element<'_>, cause: impl ToString) -> Error {
        self.file.fault(Some(xml::line(element)), cause)
    }

    pub fn attribute<'a>(&self, element: Element<'a>, name: &str) -> Result<&'a str> {
        let tag = element.tag_name().name();
        match element.attribute(name) {
            None => Err(self.fault(element, format!("<{tag}> has no `{name}`"))),
            Some(text) if text.contains("${") || text.contains("$(") => Err(self.needs_xacro(element)),
            Some(text) if text.contains('\u{fffd}') => {
                Err(self.fault(element, format!("`{name}` of <{tag}> is not UTF-8: save the file as UTF-8")))
            }
            Some(text) => Ok(text),
        }
    }

    pub fn needed<'a>(&self, parent: Element<'a>, name: &'a str) -> Result<Element<'a>> {
        let tag = parent.tag_name().name();
        child(parent, name).ok_or_else(|| self.fault(parent, format!("<{tag}> has no <{name}>")))
    }

    pub fn numbers<const N: usize>(&self, element: Element<'_>, name: &str) -> Result<[f64; N]> {
        let text = self.attribute(element, name)?;
        let number = |field: &str| field.parse().ok().filter(|number: &f64| number.abs() <= MAX_COORDINATE);
        let numbers: Option<Vec<f64>> = text.split_whitespace().map(number).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
            let wanted = if N == 1 { "a finite number".into() } else { format!("{N} finite numbers") };
            self.fault(element, format!("`{name}` must be {wanted}, not `{text:.60}`"))
        })
    }

    /// The numbers, or `default` if the element or the attribute is absent.
    pub fn numbers_or<const N: usize>(
        &self,
        element: Option<Element<'_>>,
        name: &str,
        default: [f64; N],
    ) -> Result<[f64; N]> {
        element.filter(|element| element.has_attribute(name)).map_or(Ok(default), |e| self.numbers(e, name))
    }

    pub fn lengths<const N: usize>(&self, element: Element<'_>, name: &str) -> Result<[f64; N]> {
        let lengths = self.numbers(element, name)?;
        let is_negative = lengths.iter().any(|&length| length < 0.0);
        if is_negative { Err(self.fault(element, format!("`{name}` is negative"))) } else { Ok(lengths) }
    }

    /// The placement that the `<origin>` in `parent` gives.
    pub fn origin(&self, parent: Element<'_>) -> Result<Isometry3<f64>> {
        let origin = child(parent, "origin");
        let rotation = origin.map_or(Ok(UnitQuaternion::identity()), |origin| self.rotation(origin))?;
        Ok(Isometry3::from_parts(self.numbers_or(origin, "xyz", [0.0; 3])?.into(), rotation))
    }

    fn rotation(&self, origin: Element<'_>) -> Result<UnitQuaternion<f64>> {
        if !origin.has_attribute("quat_xyzw") {
            let [roll, pitch, yaw] = self.numbers_or(Some(origin), "rpy", [0.0; 3])?;
            return Ok(axis_angle(Vector::z(), yaw)
                * axis_angle(Vector::y(), pitch)
                * axis_angle(Vector::x(), roll));
        }
        if origin.has_attribute("rpy") {
            return Err(self.fault(origin, "<origin> has both `rpy` and `quat_xyzw`"));
        }
        UnitQuaternion::try_new(self.numbers::<4>(origin, "quat_xyzw")?.into(), 0.0)
            .ok_or_else(|| self.fault(origin, "`quat_xyzw` has no length"))
    }
}
