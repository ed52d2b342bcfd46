//! The flags of every command that can show its answer, with the viewer built in or not.

#[cfg(feature = "viewer")]
pub use with_viewer::PictureArgs;
#[cfg(not(feature = "viewer"))]
pub use without_viewer::PictureArgs;

#[cfg(feature = "viewer")]
mod with_viewer {
    use std::path::Path;

    use osculate_viewer::{Error, View, ViewOptions};

    use crate::context::Context;
    use crate::failure::{Failure, Result};

    #[derive(clap::Args)]
    pub struct PictureArgs {
        #[command(flatten)]
        options: ViewOptions,
    }

    impl PictureArgs {
        /// Whether to show anything: a window if `window` is set, or the files that the flags ask for.
        pub fn is_wanted(&self, window: bool) -> Result<bool> {
            Ok(window || self.options.is_headless())
        }

        /// Returns the files written. None of `inputs` is written over.
        pub fn show(&self, view: &mut dyn View, inputs: &[&Path], context: &Context) -> Result<Vec<String>> {
            let mut show = |progress| {
                osculate_viewer::show(view, &ViewOptions { progress, ..self.options.clone() }, inputs)
            };
            let shown = match self.options.is_headless() {
                true => context.watch("drawing", show),
                false => show(Default::default()),
            };
            match shown {
                Ok(files) => Ok(files.iter().map(|path| path.display().to_string()).collect()),
                Err(Error::Option(cause)) => Err(Failure::Call(cause)),
                Err(error) => Err(error.into()),
            }
        }
    }
}

#[cfg(not(feature = "viewer"))]
mod without_viewer {
    use std::path::PathBuf;

    use crate::failure::{Failure, Result};

    #[derive(clap::Args)]
    pub struct PictureArgs {
        /// Write a picture; this build has no viewer to do it
        #[arg(long, value_name = "PNG")]
        screenshot: Option<PathBuf>,
    }

    impl PictureArgs {
        /// Refuses if a window or a picture is asked for.
        pub fn is_wanted(&self, window: bool) -> Result<bool> {
            if window || self.screenshot.is_some() {
                return Err(Failure::call("this build has no viewer: build without --no-default-features"));
            }
            Ok(false)
        }
    }
}
