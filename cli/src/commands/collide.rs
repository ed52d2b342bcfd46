//! `osculate collide`

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use osculate::proximity::{
    Allowance, CoveredMesh, Detection, Distance, SphereContact, Verdict, collide, distance,
};
use serde::Serialize;

use crate::cases::{BodyArgs, Cases, Poses};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::sphere_files;
use crate::text::{count, number, triple};

const EXAMPLES: &str = "\
It is exact for the placed triangles. Touching counts, and so does one body inside the other.
A or B may be a sphere file, .json or .csv. Its leaves then stand for the body.

Examples:
  osculate collide builtin:torus builtin:knot --a 0.5,0,0
  osculate collide gripper.stl part.stl --a 0,0,0.2,0,0.6,0,0.8 --distance
  osculate collide gripper.stl part.stl --cases poses.jsonl --json
  osculate collide gripper.stl part.stl --trees gripper.json part.json --tests 500
  osculate collide gripper.json part.stl --distance
  osculate collide gripper.json part.json --pairs --level-a 1";

/// Decide whether two meshes or sphere trees collide, and how far apart they are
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
    /// With a sphere file: list the spheres, or spheres and faces, that touch
    #[arg(long, conflicts_with_all = ["distance", "trees"])]
    pairs: bool,
    /// With --pairs: take this level of A's tree, from 0 for the coarsest [default: the last]
    #[arg(long, value_name = "N", requires = "pairs")]
    level_a: Option<usize>,
    /// The same for B
    #[arg(long, value_name = "N", requires = "pairs")]
    level_b: Option<usize>,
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
    /// `colliding` is of the leaves, whatever levels the pairs are from.
    Listed {
        colliding: bool,
        pairs: Vec<[usize; 2]>,
    },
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
    if args.bodies.has_spheres() {
        return run_on_spheres(args, &cases, context);
    }
    if args.pairs {
        return Err(Failure::call("--pairs needs a sphere file as A or B"));
    }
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

fn run_on_spheres(args: &Args, cases: &Cases<Poses>, context: &Context) -> Result {
    if !args.trees.is_empty() {
        return Err(Failure::call("with --trees, A and B must be the meshes that they cover"));
    }
    let bodies = args.bodies.tree_and_body(context)?;
    let (tree, other, levels) = (&bodies.tree, bodies.other(), bodies.ordered([args.level_a, args.level_b]));
    cases.answer(context, |&Poses { a, b }| {
        let [pose, other_pose] = bodies.ordered([a, b]);
        if args.distance {
            let mut found = tree.distance(&pose, other, &other_pose);
            [found.point_a, found.point_b] = bodies.ordered([found.point_a, found.point_b]);
            return Ok(Answer::Measured(found));
        }
        let colliding = tree.collide(&pose, other, &other_pose);
        if !args.pairs {
            return Ok(Answer::Plain { colliding });
        }
        let pairs = tree.overlapping_pairs(&pose, other, &other_pose, levels).map_err(Failure::call)?;
        let mut pairs = Vec::from_iter(pairs.into_iter().map(|pair| bodies.ordered(pair)));
        pairs.sort_unstable();
        Ok(Answer::Listed { colliding, pairs })
    })
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain { colliding: true } => writeln!(f, "Colliding."),
            Self::Plain { colliding: false } => writeln!(f, "Apart."),
            Self::Listed { colliding, pairs } => {
                let verdict = if *colliding { "Colliding" } else { "Apart" };
                writeln!(f, "{verdict}: {}.", count(pairs.len(), "pair touches", "pairs touch"))?;
                pairs.iter().try_for_each(|[a, b]| writeln!(f, "  {a} of A, {b} of B"))
            }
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
