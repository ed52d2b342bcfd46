//! Queries between two bodies, against plain twins.

mod allocation;
mod curves;
mod parts;
mod poses;
mod primitives;
mod proximity;
mod separation;
mod support;
mod ties;
mod time_critical;
