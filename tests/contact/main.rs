//! Contacts against the exact queries and constructed answers, and sweeps that start in contact.

mod leaving;
mod manifolds;
#[path = "../interference/support.rs"]
#[allow(dead_code, reason = "these tests use a part")]
mod support;
