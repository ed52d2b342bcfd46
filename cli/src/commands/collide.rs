//! `osculate collide`

use std::fmt;

use osculate::proximity::{Distance, collide, distance};
use serde::Serialize;

use crate::cases::{BodyArgs, Poses};
use crate::context::Context;
use crate::failure::Result;
use crate::text::{number, triple};

const EXAMPLES: &str = "\
The answer is exact for the placed triangles. Touching counts, and so does one body inside the other.

Examples:
  osculate collide builtin:torus builtin:knot --a 0.5,0,0
  osculate collide gripper.stl part.stl --a 0,0,0.2,0,0.6,0,0.8 --distance
  osculate collide gripper.stl part.stl --cases poses.jsonl --json";

/// Decide whether two meshes collide, and how far apart they are
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Also give the distance and the nearest points
    #[arg(long)]
    distance: bool,
    #[command(flatten)]
    bodies: BodyArgs,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Plain { colliding: bool },
    Measured(Distance),
}

pub fn run(args: &Args, context: &Context) -> Result {
    let cases = args.bodies.cases(args.bodies.poses())?;
    let [first, second] = args.bodies.meshes(context)?;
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
