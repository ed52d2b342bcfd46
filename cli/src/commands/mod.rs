//! One module for each command, with its `Args` and its `run`.

mod cloth;
mod collide;
mod compare;
mod contacts;
mod convert;
mod info;
mod measure;
mod pack;
mod queries;
mod refit;
mod robot;
mod separate;
mod sweep;
mod view;

use crate::context::Context;
use crate::failure::Result;

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one in a run")]
pub enum Command {
    Info(info::Args),
    Pack(pack::Args),
    Refit(refit::Args),
    Measure(measure::Args),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Queries(queries::Args),
    View(view::Args),
    Collide(collide::Args),
    Separate(separate::Args),
    Contacts(contacts::Args),
    Robot(robot::Args),
    Cloth(cloth::Args),
    Convert(convert::Args),
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Info(args) => info::run(args, context),
            Self::Pack(args) => pack::run(args, context),
            Self::Refit(args) => refit::run(args, context),
            Self::Measure(args) => measure::run(args, context),
            Self::Compare(args) => compare::run(args, context),
            Self::Sweep(args) => sweep::run(args, context),
            Self::Queries(args) => queries::run(args, context),
            Self::View(args) => view::run(args, context),
            Self::Collide(args) => collide::run(args, context),
            Self::Separate(args) => separate::run(args, context),
            Self::Contacts(args) => contacts::run(args, context),
            Self::Robot(args) => robot::run(args, context),
            Self::Cloth(args) => cloth::run(args, context),
            Self::Convert(args) => convert::run(args, context),
        }
    }
}
