//! Files of linear queries.
#![no_main]

use osculate::formats::read_queries;

libfuzzer_sys::fuzz_target!(
    |bytes: &[u8]| osculate_fuzz::with_file("input.csv", bytes, |path| _ = read_queries(path))
);
