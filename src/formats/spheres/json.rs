//! The four kinds of JSON: ours, plain, MorphIt's and foam's.

use std::io::{self, Write};
use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_str, json};

use super::sph::root_around;
use crate::formats::fault::{Parsed, quoted, refuse, require};
use crate::{Level, Point, Sphere, SphereTree};

const FORMAT: &str = "osculate.spheres";
const VERSION: u32 = 1;

/// Which keys an object has. They are read first, since a later version may give them other shapes.
#[derive(Deserialize)]
#[serde(expecting = "an object or a list that holds spheres")]
struct Keys {
    format: Option<Value>,
    version: Option<Value>,
    levels: Option<IgnoredAny>,
    spheres: Option<IgnoredAny>,
    centers: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Ours {
    levels: Vec<OurLevel>,
}

#[derive(Deserialize)]
#[serde(expecting = "a level")]
struct OurLevel {
    spheres: Vec<Sphere>,
    parents: Option<Vec<Parent>>,
}

/// An index, which a script that works in floats writes as `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Parent(u32);

impl TryFrom<f64> for Parent {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let index = value as u32;
        if f64::from(index) == value {
            Ok(Self(index))
        } else {
            Err(format!("the parent {value:?} is not an index"))
        }
    }
}

#[derive(Deserialize)]
struct Plain {
    spheres: Vec<Sphere>,
}

#[derive(Deserialize)]
struct MorphIt {
    centers: Vec<[f64; 3]>,
    radii: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(expecting = "one of foam's levels")]
struct FoamLevel {
    spheres: Vec<FoamSphere>,
}

#[derive(Deserialize, Serialize)]
struct FoamSphere {
    origin: [f64; 3],
    radius: f64,
}

pub(super) fn read(text: &str) -> Parsed<SphereTree> {
    if let Some(items) = text.trim_start().strip_prefix('[') {
        let is_bare_list = items.trim_start().starts_with('[');
        return if is_bare_list { Ok(SphereTree::flat(from_str(text)?)?) } else { read_foam(text) };
    }
    let keys: Keys = from_str(text)?;
    let is_ours = keys.format.as_ref().is_some_and(|format| format == FORMAT);
    if is_ours || keys.levels.is_some() {
        if let Some(format) = keys.format.filter(|_| !is_ours) {
            refuse!("the format is {}, not \"{FORMAT}\"", quoted(format.to_string()));
        }
        if let Some(version) = keys.version.filter(|version| version.as_f64() != Some(VERSION.into())) {
            require!(version.is_number(), "the version {} is not a number", quoted(version.to_string()));
            refuse!(
                "the file has version {version}, but this Osculate reads version {VERSION}: use a newer one"
            );
        }
        let level = |OurLevel { spheres, parents }| Level {
            spheres,
            parents: parents.into_iter().flatten().map(|Parent(index)| index).collect(),
        };
        Ok(SphereTree::new(from_str::<Ours>(text)?.levels.into_iter().map(level).collect())?)
    } else if keys.centers.is_some() {
        let MorphIt { centers, radii } = from_str(text)?;
        require!(
            centers.len() == radii.len(),
            "there are {} centers but {} radii",
            centers.len(),
            radii.len()
        );
        let spheres =
            centers.into_iter().zip(radii).map(|(center, radius)| Sphere::new(center.into(), radius));
        Ok(SphereTree::flat(spheres.collect())?)
    } else if keys.spheres.is_some() {
        Ok(SphereTree::flat(from_str::<Plain>(text)?.spheres)?)
    } else {
        refuse!("there are no spheres: expected the key \"levels\", \"spheres\" or \"centers\"")
    }
}

fn read_foam(text: &str) -> Parsed<SphereTree> {
    let level = |level: FoamLevel| Level {
        spheres: level.spheres.iter().map(|s| Sphere::new(Point::from(s.origin), s.radius)).collect(),
        parents: Vec::new(),
    };
    let levels = from_str::<Vec<FoamLevel>>(text)?.into_iter().filter(|level| !level.spheres.is_empty());
    Ok(SphereTree::new(levels.map(level).collect())?)
}

/// Writes a list with an item on each line, which suits both diffs and editors.
fn write_list<T>(
    out: &mut dyn Write,
    indent: usize,
    items: impl IntoIterator<Item = T>,
    write_item: impl Fn(&mut dyn Write, T) -> io::Result<()>,
) -> io::Result<()> {
    for (index, item) in items.into_iter().enumerate() {
        write!(out, "{}\n{:indent$}", if index == 0 { "[" } else { "," }, "")?;
        write_item(out, item)?;
    }
    write!(out, "]")
}

fn write_value(out: &mut dyn Write, value: impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &value)?)
}

pub(super) fn write_ours(out: &mut dyn Write, tree: &SphereTree) -> io::Result<()> {
    write!(out, r#"{{"format": "{FORMAT}", "version": {VERSION}, "levels": "#)?;
    write_list(out, 2, tree.levels(), |out, level| {
        write!(out, r#"{{"spheres": "#)?;
        write_list(out, 4, &level.spheres, write_value)?;
        if !level.parents.is_empty() {
            write!(out, ",\n   \"parents\": ")?;
            write_value(out, &level.parents)?;
        }
        write!(out, "}}")
    })?;
    writeln!(out, "}}")
}

pub(super) fn write_plain(out: &mut dyn Write, spheres: &[Sphere]) -> io::Result<()> {
    write!(out, r#"{{"spheres": "#)?;
    write_list(out, 2, spheres, write_value)?;
    writeln!(out, "}}")
}

pub(super) fn write_morphit(out: &mut dyn Write, spheres: &[Sphere], mesh: &Path) -> io::Result<()> {
    let (centers, radii): (Vec<Point>, Vec<f64>) = spheres.iter().map(|s| (s.center, s.radius)).unzip();
    write_value(out, json!({"centers": centers, "radii": radii, "mesh_path": mesh.to_string_lossy()}))?;
    writeln!(out)
}

pub(super) fn write_foam(out: &mut dyn Write, tree: &SphereTree) -> io::Result<()> {
    // foam's viewer opens level 1, so a single level gets a root above it.
    let root = (tree.levels().len() == 1).then(|| vec![root_around(tree.leaves())]);
    let levels = root.iter().chain(tree.levels().iter().map(|level| &level.spheres));
    write_list(out, 2, levels, |out, level| {
        // foam's reader needs these three errors. They are placeholders: a tree carries no measures.
        write!(out, r#"{{"mean": 0.0, "best": 0.0, "worst": 0.0, "spheres": "#)?;
        let spheres = level.iter().map(|s| FoamSphere { origin: s.center.into(), radius: s.radius });
        write_list(out, 4, spheres, write_value)?;
        write!(out, "}}")
    })?;
    writeln!(out)
}
