//! glTF and GLB scenes, which are told apart by their content.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::mesh("input.gltf", bytes));
