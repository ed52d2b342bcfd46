//! STL meshes, as text or binary.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::mesh("input.stl", bytes));
