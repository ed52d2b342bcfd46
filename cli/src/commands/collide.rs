//! `osculate collide`

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use osculate::proximity::{
    Allowance, CoveredMesh, Detection, Distance, SphereContact, Verdict, collide, distance,
};
use serde::Serialize;

use crate::cases::{BodyArgs, Poses};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::sphere_files;
use crate::text::{count, number, triple};

const EXAMPLES: &str = "\
It is exact for the placed triangles. Touching counts, and so does one body inside the other.

Examples:
  osculate collide builtin:torus builtin:knot --a 0.5,0,0
  osculate collide gripper.stl part.stl --a 0,0,0.2,0,0.6,0,0.8 --distance
  osculate collide gripper.stl part.stl --cases poses.jsonl --json
  osculate collide gripper.stl part.stl --trees gripper.json part.json --tests 500";

/// Decide whether two meshes collide, and how far apart they are
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Also give the distance and the nearest points
    #[arg(long)]
    distance: bool,
    /// Refine these sphere trees level by level, so that the test can stop early with a safe answer
    #[arg(long, num_args = 2, value_names = ["TREE_A", "TREE_B"], action = clap::ArgAction::Set, conflicts_with = "distance")]
    trees: Vec<PathBuf>,
    /// With --trees: stop each case after this many tests
    #[arg(long, value_name = "N", requires = "trees")]
    tests: Option<u64>,
    /// With --trees: stop each case after this many seconds
    #[arg(long, value_name = "SECONDS", requires = "trees", value_parser = parse_time)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    bodies: BodyArgs,
}

fn parse_time(text: &str) -> std::result::Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 1e-4")
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Plain {
        colliding: bool,
    },
    Measured(Distance),
    /// `colliding` is true unless the bodies are certainly apart.
    Refined {
        colliding: bool,
        verdict: Verdict,
        tests: u64,
        contacts: Vec<SphereContact>,
    },
}

pub fn run(args: &Args, context: &Context) -> Result {
    let cases = args.bodies.cases(args.bodies.poses())?;
    let [first, second] = args.bodies.meshes(context)?;
    if let [path_a, path_b] = &args.trees[..] {
        let covered = |mesh, path: &PathBuf| {
            let tree = sphere_files::read(path, None, mesh, context)?;
            let proven = context.watch("proving the cover", |_| CoveredMesh::new(mesh, &tree));
            proven.map_err(|cause| Failure::Input(format!("{}: {cause}", path.display())))
        };
        let (first, second) = (covered(&first, path_a)?, covered(&second, path_b)?);
        return cases.answer(context, |&Poses { a, b }| {
            let mut detection = Detection::new(&first, a, &second, b);
            let verdict = detection.refine(&Allowance {
                tests: args.tests,
                time_limit: args.time_limit,
                ..Default::default()
            });
            let (colliding, contacts) = (verdict != Verdict::Apart, detection.contacts().collect());
            Ok(Answer::Refined { colliding, verdict, tests: detection.tests(), contacts })
        });
    }
    cases.answer(context, |&Poses { a, b }| {
        Ok(match args.distance {
            true => Answer::Measured(distance(first.at(a), second.at(b))),
            false => Answer::Plain { colliding: collide(first.at(a), second.at(b)) },
        })
    })
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain { colliding: true } => writeln!(f, "Colliding."),
            Self::Plain { colliding: false } => writeln!(f, "Apart."),
            Self::Refined { verdict, tests, contacts, .. } => {
                let tests = count(*tests as usize, "test", "tests");
                match verdict {
                    Verdict::Apart => writeln!(f, "Apart, after {tests}."),
                    Verdict::Colliding => writeln!(f, "Colliding, after {tests}."),
                    Verdict::Undecided => {
                        let pairs =
                            count(contacts.len(), "pair of spheres overlaps", "pairs of spheres overlap");
                        writeln!(f, "Undecided after {tests}: {pairs}.")
                    }
                }
            }
            Self::Measured(found) if found.colliding => {
                writeln!(f, "Colliding: both hold the point {}.", triple(&found.point_a.coords))
            }
            Self::Measured(found) => writeln!(
                f,
                "Apart by {}, from {} on A to {} on B.",
                number(found.distance, 6),
                triple(&found.point_a.coords),
                triple(&found.point_b.coords)
            ),
        }
    }
}
