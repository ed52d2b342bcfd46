//! Files of many cases, and what the commands on two bodies share: their meshes and their poses.

mod file;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use osculate::formats::{SphereFileOptions, SphereFormat};
use osculate::proximity::Collider;
use osculate::{Mesh, Pose, SphereTree};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::measure_table::warn_of_doubt;
use crate::mesh_args::{MeshArgs, mesh_help};
use crate::{output, sphere_files};

/// Answers are written after this many cases, so that they need not all fit in memory.
const BATCH: usize = 4096;

/// A flag that describes one case should have `conflicts_with = "cases"`.
#[derive(clap::Args)]
pub struct BodyArgs {
    #[arg(value_name = "A", help = mesh_help())]
    pub mesh_a: PathBuf,
    /// The second mesh
    #[arg(value_name = "B")]
    pub mesh_b: PathBuf,
    /// A's pose: x,y,z or x,y,z,qx,qy,qz,qw, with the quaternion's w last [default: 0,0,0]
    #[arg(long, value_name = "POSE", conflicts_with = "cases")]
    a: Option<Pose>,
    /// B's pose
    #[arg(long, value_name = "POSE", conflicts_with = "cases")]
    b: Option<Pose>,
    /// Answer many cases: a JSON object on each line, such as {"a": [0, 0, 2]}; - for standard input
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    reading: MeshArgs,
}

/// A case of two bodies at rest.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Poses {
    pub a: Pose,
    pub b: Pose,
}

/// A sphere file, and the other body: a mesh, or spheres too.
pub struct TreeAndBody {
    pub tree: SphereTree,
    other: Body,
    /// Whether the tree is B.
    pub is_swapped: bool,
}

enum Body {
    Tree(SphereTree),
    Mesh(Box<Mesh>),
}

impl TreeAndBody {
    pub fn other(&self) -> Collider<'_> {
        match &self.other {
            Body::Tree(tree) => tree.into(),
            Body::Mesh(mesh) => (&**mesh).into(),
        }
    }

    /// Turns A's and B's into the tree's and the other's, and back.
    pub fn ordered<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.is_swapped { [second, first] } else { [first, second] }
    }
}

fn is_sphere_file(path: &Path) -> bool {
    matches!(
        SphereFormat::from_path(path),
        Some(SphereFormat::Osculate | SphereFormat::Csv | SphereFormat::Sph)
    )
}

/// The case that the flags give, or those of a file.
pub struct Cases<C> {
    /// Each case with its line.
    cases: Vec<(usize, C)>,
    file: Option<PathBuf>,
}

impl BodyArgs {
    /// The poses that the flags give.
    pub fn poses(&self) -> Poses {
        Poses { a: self.a.unwrap_or_default(), b: self.b.unwrap_or_default() }
    }

    /// Whether the cases come from a file.
    pub fn has_cases(&self) -> bool {
        self.cases.is_some()
    }

    /// Reads both meshes, and prepares them for queries.
    pub fn meshes(&self, context: &Context) -> Result<[Mesh; 2]> {
        let [a, b] = [self.reading.read(&self.mesh_a, context)?, self.reading.read(&self.mesh_b, context)?];
        context.watch("preparing the meshes", |_| rayon::join(|| a.prepare(), || b.prepare()));
        warn_of_doubt(&self.mesh_a, a.solid_kind());
        if self.mesh_b != self.mesh_a {
            warn_of_doubt(&self.mesh_b, b.solid_kind());
        }
        Ok([a, b])
    }

    /// Whether either body is a sphere file, by its extension.
    pub fn has_spheres(&self) -> bool {
        is_sphere_file(&self.mesh_a) || is_sphere_file(&self.mesh_b)
    }

    /// Reads two bodies of which one is a sphere file, and prepares them for queries.
    pub fn tree_and_body(&self, context: &Context) -> Result<TreeAndBody> {
        let read_tree = |path| -> Result<SphereTree> {
            let tree = sphere_files::read_with(path, &SphereFileOptions::default(), context)?;
            context.watch("preparing the spheres", |_| tree.prepare());
            Ok(tree)
        };
        let is_swapped = !is_sphere_file(&self.mesh_a);
        let [first, second] =
            if is_swapped { [&self.mesh_b, &self.mesh_a] } else { [&self.mesh_a, &self.mesh_b] };
        let tree = read_tree(first)?;
        let other = if is_sphere_file(second) {
            Body::Tree(read_tree(second)?)
        } else {
            let mesh = self.reading.read(second, context)?;
            context.watch("preparing the mesh", |_| mesh.prepare());
            warn_of_doubt(second, mesh.solid_kind());
            Body::Mesh(Box::new(mesh))
        };
        Ok(TreeAndBody { tree, other, is_swapped })
    }

    /// Every case of `--cases`, or else `from_flags` alone. `C` should deny unknown fields.
    pub fn cases<C: DeserializeOwned + Send>(&self, from_flags: C) -> Result<Cases<C>> {
        Cases::new(self.cases.as_deref(), from_flags)
    }
}

impl<C> Cases<C> {
    /// Every case of `file`, or else `from_flags` alone.
    pub fn new(file: Option<&Path>, from_flags: C) -> Result<Self>
    where
        C: DeserializeOwned + Send,
    {
        file.map_or(Ok(Self { cases: vec![(0, from_flags)], file: None }), Self::read)
    }

    /// Every case of `file`.
    pub fn read(file: &Path) -> Result<Self>
    where
        C: DeserializeOwned + Send,
    {
        Ok(Self { cases: file::read(file)?, file: Some(file.to_owned()) })
    }

    pub fn iter(&self) -> impl Iterator<Item = &C> {
        self.cases.iter().map(|(_, case)| case)
    }

    /// What a message about this line starts with; nothing for the flags.
    pub fn place(&self, line: usize) -> String {
        self.file.as_ref().map_or_else(String::new, |path| format!("{}, line {line}: ", file::name(path)))
    }

    /// Converts each case, which is given with its line. One that is wrong refuses them all.
    pub fn try_map<D>(
        mut self,
        mut convert: impl FnMut(C, usize) -> std::result::Result<D, String>,
    ) -> Result<Cases<D>> {
        let cases = std::mem::take(&mut self.cases).into_iter().map(|(line, case)| {
            convert(case, line).map(|case| (line, case)).map_err(|cause| match self.file {
                Some(_) => Failure::Input(self.place(line) + &cause),
                None => Failure::Call(cause),
            })
        });
        Ok(Cases { cases: cases.collect::<Result<_>>()?, file: self.file })
    }
}

impl<C: Sync> Cases<C> {
    /// Answers on all threads, and prints in the cases' order. A failure names its line, and ends the
    /// run once the answers before it are printed.
    pub fn answer<A: Serialize + Display>(
        &self,
        context: &Context,
        answer: impl Fn(&C) -> Result<A> + Sync,
    ) -> Result {
        if self.file.is_none() {
            return context.print(&answer(&self.cases[0].1)?);
        }
        let render = |(line, case): &(usize, C), text: &mut Vec<u8>| {
            let written = answer(case).and_then(|answer| Ok(write(text, *line, &answer, context)?));
            written.map_err(|cause| Failure::Input(format!("{}{cause}", self.place(*line))))
        };
        let mut outcome = Ok(());
        output::print(|out| {
            for batch in self.cases.chunks(BATCH) {
                let pieces = batch.par_iter().fold(
                    || (Vec::new(), Ok(())),
                    |(mut text, so_far): (_, Result), case| {
                        let so_far = so_far.and_then(|()| render(case, &mut text));
                        (text, so_far)
                    },
                );
                for (text, result) in pieces.collect::<Vec<_>>() {
                    out.write_all(&text)?;
                    if result.is_err() {
                        outcome = result;
                        return Ok(());
                    }
                }
            }
            Ok(())
        })?;
        outcome
    }
}

fn write(
    text: &mut Vec<u8>,
    line: usize,
    answer: &(impl Serialize + Display),
    context: &Context,
) -> io::Result<()> {
    if !context.json {
        return write!(text, "Line {line}: {answer}");
    }
    serde_json::to_writer(&mut *text, answer)?;
    writeln!(text)
}
