//! Many bodies, each fast path beside a plain one.

mod balls;
mod broad;
mod frames;
mod push;
mod support;
mod voxels;
