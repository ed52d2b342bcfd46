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
    /// Whether there is more after `</robot>`, which is ignored.
    has_tail: bool,
}

/// Stands in the repaired text for an `&` that starts no reference.
const BARE_AMPERSAND: &str = "\x7f";

/// What the prefix of a xacro tag becomes in the repaired text, so that a macro named `link` is no link.
const MACRO: &str = "xacro_";

impl Xml {
    pub fn read(path: &Path) -> Result<Self> {
        let file = Text::read(path)?;
        let renamed =
            |text: String, start| text.replace(&format!("{start}xacro:"), &format!("{start}{MACRO}"));
        let mut repaired = ["<", "</"].into_iter().fold(file.text.clone(), renamed);
        let Err(error) = xml::repair_and_read(&mut repaired, path, |_| ()) else {
            return Ok(Self { file, repaired, has_tail: false });
        };
        // TinyXML, on which urdfdom and Drake stand, takes a bare `&` as text and reads only the first root.
        let end = repaired.find("</robot>").map_or(repaired.len(), |start| start + "</robot>".len());
        let has_tail = !repaired[end..].trim().is_empty();
        let mut repaired = without_bare_ampersands(&repaired[..end]);
        xml::repair_and_read(&mut repaired, path, |_| ()).map_err(|_| error)?;
        Ok(Self { file, repaired, has_tail })
    }

    /// The document, whose root is a `<robot>`. A `.xacro` file must have no macro in it.
    pub fn document(&self) -> Result<Document<'_>> {
        let document = xml::parse(&self.repaired, &self.file.path)?;
        let root = document.root_element();
        if let Some(element) = macros(root).next().filter(|_| self.is_named_xacro()) {
            return Err(self.needs_xacro(element));
        }
        match root.tag_name().name() {
            "robot" => Ok(document),
            other => Err(self.fault(root, format!("the root element is <{other:.60}>, not <robot>"))),
        }
    }

    /// What is ignored under `root`, or is read otherwise than by some loaders.
    pub fn warnings(&self, root: Element<'_>) -> Vec<String> {
        let at = |element, cause: &str| self.fault(element, cause).to_string();
        let mut warnings = Vec::from_iter(macros(root).next().map(|element| {
            let command = self.xacro_command();
            at(
                element,
                &format!("xacro tags are ignored, with whatever they would add: `{command}` expands them"),
            )
        }));
        let turned = root.descendants().filter(|element| element.has_attribute("quat_xyzw"));
        let is_old = root.attribute("version").is_none_or(|version| version.trim() == "1.0");
        let both = turned.clone().find(|origin| origin.has_attribute("rpy"));
        warnings.extend(both.map(|origin| at(origin, "`quat_xyzw` is ignored beside `rpy`, as in Drake")));
        let alone = turned.filter(|_| is_old).find(|origin| !origin.has_attribute("rpy"));
        warnings.extend(alone.map(|origin| {
            at(origin, "`quat_xyzw` is heeded, but urdfdom ignores it unless <robot> has version=\"1.1\"")
        }));
        warnings.extend(
            self.has_tail.then(|| self.file.fault(None, "what follows </robot> is ignored").to_string()),
        );
        warnings
    }

    /// `error`, unless there are macros under `root`, which are then the likelier cause.
    pub fn unless_xacro(&self, root: Element<'_>, error: Error) -> Error {
        macros(root).next().map_or(error, |element| self.needs_xacro(element))
    }

    fn is_named_xacro(&self) -> bool {
        self.file.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xacro"))
    }

    fn xacro_command(&self) -> String {
        let path = &self.file.path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let plain = match self.is_named_xacro() {
            true if stem.contains('.') => stem.into_owned(),
            true => format!("{stem}.urdf"),
            false => format!("expanded-{}", path.file_name().unwrap_or_default().display()),
        };
        let [from, to] = [path.display().to_string(), plain].map(|name| {
            let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
            if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) }
        });
        format!("xacro {from} -o {to}")
    }

    fn needs_xacro(&self, element: Element<'_>) -> Error {
        self.fault(element, format!("this is a xacro file: expand it first, with `{}`", self.xacro_command()))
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
            Some(text) if text.contains(BARE_AMPERSAND) => {
                Err(self.fault(element, format!("`{name}` of <{tag}> has a bare `&`: write it as `&amp;`")))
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
        if origin.has_attribute("rpy") || !origin.has_attribute("quat_xyzw") {
            let [roll, pitch, yaw] = self.numbers_or(Some(origin), "rpy", [0.0; 3])?;
            return Ok(axis_angle(Vector::z(), yaw)
                * axis_angle(Vector::y(), pitch)
                * axis_angle(Vector::x(), roll));
        }
        UnitQuaternion::try_new(self.numbers::<4>(origin, "quat_xyzw")?.into(), 0.0)
            .ok_or_else(|| self.fault(origin, "`quat_xyzw` has no length"))
    }
}

/// The joints of a robot. Drake's own are `<drake:joint>`, whose prefix is part of the tag if it is undeclared.
pub(in crate::robot) fn joint_elements(root: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    root.children().filter(|&element| matches!(xml::tag(element), "joint" | "drake_joint"))
}

fn macros(root: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    root.descendants().filter(|&element| xml::tag(element).starts_with(MACRO))
}

fn without_bare_ampersands(text: &str) -> String {
    const REFERENCES: [&str; 6] = ["#", "amp;", "lt;", "gt;", "quot;", "apos;"];
    let mut pieces = text.split('&');
    let first = pieces.next();
    let marked = pieces.flat_map(|piece| {
        [if REFERENCES.iter().any(|start| piece.starts_with(start)) { "&" } else { BARE_AMPERSAND }, piece]
    });
    first.into_iter().chain(marked).collect()
}
