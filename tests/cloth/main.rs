//! Cloth, against twins that try every pair.

mod check;
mod facing;
mod frames;
mod oracle;
mod sequence;
mod slivers;
mod step;
mod support;
mod sweep;
