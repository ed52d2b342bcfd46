//! Spheres in each kind of JSON.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::spheres("input.json", bytes));
