//! Cloth, against twins that try every pair.

mod advance;
mod archives;
mod check;
mod facing;
mod frames;
mod groups;
mod kinds;
mod near;
mod obstacles;
mod oracle;
mod sequence;
mod slivers;
mod step;
mod support;
mod sweep;
mod untangle;
