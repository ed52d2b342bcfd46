//! Many bodies: which of them touch, how to separate them, and when they will next meet.
//!
//! `docs/world.md` states each guarantee.

mod balls;
mod body;
mod broad;
mod forecast;
mod push;
mod triggers;
mod voxels;

pub use balls::{Ball, BallEvent, BallEventKind, BallOptions, Balls, Wall};
pub use body::{Body, Role, Shape, touching};
pub use broad::{BroadPhase, Groups};
pub use forecast::{Forecast, forecast};
pub use push::{Push, PushOptions, PushRule, Pushed, push_apart};
pub use triggers::{TriggerEvent, Triggers};
pub use voxels::VoxelMask;
