//! Sphere trees in `.sph`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::spheres("input.sph", bytes));
