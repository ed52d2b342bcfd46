//! A robot's spheres in XRDF.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| osculate_fuzz::with_file(
    "input.xrdf",
    bytes,
    osculate_fuzz::model
));
