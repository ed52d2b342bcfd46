/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a view could not be shown. Each prints as one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing on this machine can draw.
    #[error(
        "found no graphics adapter; install your GPU's driver, or a software one \
         (Debian, Ubuntu: apt install mesa-vulkan-drivers libvulkan1)"
    )]
    NoAdapter,
    /// A window could not be opened.
    #[error(
        "cannot open a window; --screenshot FILE.png needs none. A window needs a display (DISPLAY or \
         WAYLAND_DISPLAY) and its libraries (Debian, Ubuntu: apt install libxkbcommon-x11-0 libxcursor1 libxi6)"
    )]
    NoDisplay,
    /// The adapter could not be set up.
    #[error("cannot start drawing: {0}")]
    Graphics(String),
    /// An option asks for what the view does not have.
    #[error("{0}")]
    Option(String),
    /// A file is at fault, or the work was stopped.
    #[error(transparent)]
    Input(#[from] osculate::Error),
}
