//! What every experiment shares.
