//! The `osculate` command line.

fn main() {}
