//! `osculate contacts`

use std::fmt;

use osculate::contact::{ContactOptions, ContactPoint, contacts};
use serde::Serialize;

use crate::cases::{BodyArgs, Poses};
use crate::context::Context;
use crate::failure::{Failure, Result};
use crate::text::{count, number, triple};

const EXAMPLES: &str = "\
The deepest contact is first. A normal points from B to A, and a negative distance is a depth. An id stays
the same while the same two features are in contact.

Examples:
  osculate contacts builtin:box builtin:box --a 0.5,0.99,0
  osculate contacts peg.stl hole.stl --a 0,0,0,0.01,0,0,1 --within 0.001
  osculate contacts foot.stl terrain.obj --cases steps.jsonl --json";

/// List a few points at which two meshes touch, each with its normal and signed distance
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Also list features that are up to this far apart
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    within: f64,
    #[command(flatten)]
    bodies: BodyArgs,
}

#[derive(Serialize)]
struct Answer {
    contacts: Vec<ContactPoint>,
}

pub fn run(args: &Args, context: &Context) -> Result {
    let options = ContactOptions { within: args.within, ..Default::default() };
    options.check().map_err(Failure::call)?;
    if args.bodies.has_spheres() {
        return Err(Failure::call("contacts takes two meshes; for a sphere file, use collide --pairs"));
    }
    let cases = args.bodies.cases(args.bodies.poses())?;
    let [first, second] = args.bodies.meshes(context)?;
    cases.answer(context, |&Poses { a, b }| {
        Ok(Answer { contacts: contacts(first.at(a), second.at(b), &options)? })
    })
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}.", count(self.contacts.len(), "contact", "contacts"))?;
        self.contacts.iter().try_for_each(|ContactPoint { point, normal, distance, id, .. }| {
            let (distance, point, normal) = (number(*distance, 6), triple(&point.coords), triple(normal));
            writeln!(f, "  distance {distance} at {point}, normal {normal}, id {id}")
        })
    }
}
