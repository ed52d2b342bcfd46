//! Keeps the noise of opening a window or an adapter off the terminal.

use std::cell::Cell;
use std::io::{Read, Write};
use std::panic;
use std::sync::Once;

/// kiss3d panics where it finds no display or adapter. This returns the message instead of printing it.
pub(crate) fn catch_quietly<T>(work: impl FnOnce() -> T + panic::UnwindSafe) -> Result<T, String> {
    thread_local!(static QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !QUIET.get() {
                report(info);
            }
        }));
    });
    QUIET.set(true);
    let outcome = without_wayland_errors(|| panic::catch_unwind(work));
    QUIET.set(false);
    outcome.map_err(|payload| payload.downcast_ref::<String>().cloned().unwrap_or_default())
}

/// Graphics drivers look for Wayland even to draw off screen, and its library then prints an "error" on a machine
/// that has none. Whatever else is printed during `work` is passed on afterwards.
fn without_wayland_errors<T>(work: impl FnOnce() -> T) -> T {
    let Ok(mut held) = gag::BufferRedirect::stderr() else { return work() };
    let (outcome, mut printed) = (work(), Vec::new());
    held.read_to_end(&mut printed).ok();
    drop(held);
    for line in printed.split_inclusive(|&byte| byte == b'\n') {
        if !line.starts_with(b"error: XDG_RUNTIME_DIR") {
            std::io::stderr().write_all(line).ok();
        }
    }
    outcome
}
