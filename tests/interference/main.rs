//! Queries between two bodies, against plain twins.

mod allocation;
mod curves;
mod poses;
mod primitives;
mod proximity;
mod separation;
mod support;
mod time_critical;
