//! The pictures in a comparison's report, with the viewer built in or not.

use osculate::compare::{Comparison, Pictures, Report};

use crate::context::Context;
use crate::stopping::Request;

#[derive(clap::Args)]
pub struct ReportPictureArgs {
    /// Draw the packings of the first N meshes in the report, if there is a viewer and an adapter
    #[arg(long, value_name = "N", default_value_t = 24)]
    pictures: usize,
    /// The axis that points up in the pictures
    #[cfg(feature = "viewer")]
    #[arg(long, value_enum, value_name = "AXIS", ignore_case = true, default_value_t)]
    up: osculate_viewer::Axis,
}

impl ReportPictureArgs {
    /// A report is worth having without pictures, so a failure is only a warning.
    #[cfg(feature = "viewer")]
    pub fn draw(
        &self,
        comparison: &Comparison,
        report: &Report,
        stop: &Request,
        context: &Context,
    ) -> Pictures {
        let drawn = context.watch("drawing", |progress| {
            let progress = stop.heeded_by(progress);
            let options = osculate_viewer::ViewOptions { up: Some(self.up), progress, ..Default::default() };
            osculate_viewer::report_pictures(comparison, report, self.pictures, &options)
        });
        drawn.unwrap_or_else(|error| {
            if stop.check().is_ok() {
                crate::output::warn(format_args!("the report has no pictures: {error}"));
            }
            Pictures::default()
        })
    }

    #[cfg(not(feature = "viewer"))]
    pub fn draw(&self, _: &Comparison, _: &Report, _: &Request, _: &Context) -> Pictures {
        let caption = if self.pictures > 0 { "There are no pictures: this build has no viewer." } else { "" };
        Pictures { caption: caption.into(), ..Pictures::default() }
    }
}
