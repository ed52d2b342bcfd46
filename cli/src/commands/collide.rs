//! `osculate collide`

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use osculate::geometry::tolerance::MAX_COORDINATE;
use osculate::interference::{SeparateOptions, Tracker, signed_distance};
use osculate::proximity::{
    Allowance, CoveredMesh, Detection, Distance, SphereContact, Verdict, collide, distance, within,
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
  osculate collide gripper.stl part.stl --within 0.005
  osculate collide gripper.stl part.stl --cases poses.jsonl --json
  osculate collide gripper.stl part.stl --cases path.jsonl --signed --trajectory --json
  osculate collide gripper.stl part.stl --trees gripper.json part.json --tests 500
  osculate collide gripper.json part.stl --distance
  osculate collide gripper.json part.json --pairs --level-a 1";

/// Decide whether two meshes or sphere trees collide, and how far apart they are
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Also give the distance, the nearest points and the gradients
    #[arg(long, group = "measure")]
    distance: bool,
    /// The same for two meshes, with minus the penetration depth where they overlap
    #[arg(long, group = "measure")]
    signed: bool,
    /// With --signed: prove each depth within this fraction, as `separate --gap` does
    #[arg(long, value_name = "G", requires = "signed", conflicts_with = "distance")]
    gap: Option<f64>,
    /// Take the cases as steps of one motion, and start each distance from the last, on one thread
    #[arg(long, requires_all = ["measure", "cases"])]
    trajectory: bool,
    /// Say only whether two meshes are at most this far apart, which is faster than their distance
    #[arg(long, value_name = "D", value_parser = parse_limit, conflicts_with_all = ["measure", "trees", "pairs"])]
    within: Option<f64>,
    /// Refine these sphere trees level by level, so that the test can stop early with a safe answer
    #[arg(long, num_args = 2, value_names = ["TREE_A", "TREE_B"], action = clap::ArgAction::Set, conflicts_with = "measure")]
    trees: Vec<PathBuf>,
    /// With --trees: stop each case after this many tests
    #[arg(long, value_name = "N", requires = "trees")]
    tests: Option<u64>,
    /// With --trees: stop each case after this many seconds
    #[arg(long, value_name = "SECONDS", requires = "trees", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// With a sphere file: list the spheres, or spheres and faces, that touch
    #[arg(long, conflicts_with_all = ["measure", "trees"])]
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

fn parse_limit(text: &str) -> std::result::Result<f64, String> {
    let limit = text.parse().ok().filter(|limit| (0.0..=MAX_COORDINATE).contains(limit));
    limit.ok_or_else(|| format!("expected a distance from 0 to {MAX_COORDINATE:e}"))
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Plain {
        colliding: bool,
    },
    Near {
        within: bool,
    },
    Measured(Box<Distance>),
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
    let options = SeparateOptions { gap: args.gap, ..Default::default() };
    options.check().map_err(Failure::call)?;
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
    if args.trajectory {
        let mut tracker = Tracker::new(&first, &second);
        let steps = cases.try_map(|Poses { a, b }, _| match args.signed {
            true => tracker.signed_distance(a, b, &options).map_err(|cause| cause.to_string()),
            false => Ok(tracker.distance(a, b)),
        })?;
        return steps.answer(context, |&found| Ok(Answer::Measured(found.into())));
    }
    cases.answer(context, |&Poses { a, b }| {
        let (a, b) = (first.at(a), second.at(b));
        Ok(match args.within {
            Some(limit) => Answer::Near { within: within(a, b, limit)? },
            None if args.signed => Answer::Measured(signed_distance(a, b, &options)?.into()),
            None if args.distance => Answer::Measured(distance(a, b).into()),
            None => Answer::Plain { colliding: collide(a, b) },
        })
    })
}

fn run_on_spheres(args: &Args, cases: &Cases<Poses>, context: &Context) -> Result {
    if !args.trees.is_empty() {
        return Err(Failure::call("with --trees, A and B must be the meshes that they cover"));
    }
    if args.signed || args.trajectory || args.within.is_some() {
        return Err(Failure::call("with --signed, --trajectory or --within, A and B must be meshes"));
    }
    let bodies = args.bodies.tree_and_body(context)?;
    let (tree, other, levels) = (&bodies.tree, bodies.other(), bodies.ordered([args.level_a, args.level_b]));
    cases.answer(context, |&Poses { a, b }| {
        let [pose, other_pose] = bodies.ordered([a, b]);
        if args.distance {
            let found = tree.distance(&pose, other, &other_pose);
            return Ok(Answer::Measured(bodies.ordered([found, found.swapped()])[0].into()));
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
            Self::Near { within: true } => writeln!(f, "Within that distance."),
            Self::Near { within: false } => writeln!(f, "Farther apart than that."),
            Self::Measured(found) if found.distance < 0.0 => writeln!(
                f,
                "Overlapping by {} (at least {}), along {}, from {} on A to {} on B.",
                number(-found.distance, 6),
                number(found.depth_bound, 6),
                triple(&found.normal),
                triple(&found.point_a.coords),
                triple(&found.point_b.coords)
            ),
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
