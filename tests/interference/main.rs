//! Queries between two bodies, against plain twins.

mod allocation;
mod curves;
mod gradients;
mod parts;
mod poses;
mod primitives;
mod proof;
mod proximity;
mod separation;
mod support;
mod ties;
mod time_critical;
mod trajectories;
