use std::path::PathBuf;
use std::str::FromStr;

use osculate::Progress;

use crate::{Axis, Cut};

/// The flags that every view takes. Flatten them into a command's own.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Picture", about = None, long_about = None)]
pub struct ViewOptions {
    /// Write a picture instead of opening a window; needs no display
    #[arg(long, value_name = "PNG")]
    pub screenshot: Option<PathBuf>,
    /// Write numbered pictures instead of opening a window: the motion, or a turntable if nothing moves
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,
    /// How many pictures to record [default: one for each moment, or else 120]
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub frames: Option<u32>,
    /// Start a live view this many steps in [default: 0, or a telling moment for a picture]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=1_000_000))]
    pub steps: Option<u32>,
    /// The size of a picture in pixels, or of the window in points
    #[arg(long, value_name = "WxH", default_value_t)]
    pub size: Size,
    /// Look from a saved camera
    #[arg(long, value_name = "JSON")]
    pub camera: Option<PathBuf>,
    /// Save the camera once the picture is taken or the window is closed
    #[arg(long, value_name = "JSON")]
    pub save_camera: Option<PathBuf>,
    /// The axis that points up [default: y, or z for a robot]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "camera")]
    pub up: Option<Axis>,
    /// The level to show, from 0 for the coarsest; several stand side by side
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    pub level: Vec<usize>,
    /// Cut away the near side of a plane, at a fraction of the way along an axis or, facing the camera, along the
    /// line of sight: z, z=0.3 or view
    #[arg(long, value_name = "AXIS[=FRACTION]")]
    pub cut: Option<Cut>,
    /// Turn the camera to look straight at the cut
    #[arg(long, requires = "cut", conflicts_with = "camera")]
    pub face_cut: bool,
    /// Leave out the color bar, where colors stand for a measure
    #[arg(long)]
    pub no_color_bar: bool,
    /// Leave out the panel
    #[arg(long)]
    pub no_panel: bool,
    /// The background
    #[arg(long, value_enum, default_value_t)]
    pub background: Background,
    /// Watches a recording.
    #[arg(skip)]
    pub progress: Progress,
}

impl ViewOptions {
    /// Whether files are asked for, so that no window opens.
    pub fn is_headless(&self) -> bool {
        self.screenshot.is_some() || self.record.is_some()
    }
}

/// What lies behind the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Background {
    /// For print
    #[default]
    White,
    /// For a dark room
    Dark,
    /// For a slide or a layout; a window shows white
    Transparent,
}

impl Background {
    /// The gray of text that stands on it.
    pub(crate) fn ink(self) -> kiss3d::egui::Color32 {
        kiss3d::egui::Color32::from_gray(if self == Self::Dark { 225 } else { 25 })
    }
}

/// A width and a height, written `1280x800`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    /// The size, if each side is from 16 to 8192, the most that every adapter can draw.
    pub fn new(width: u32, height: u32) -> Option<Self> {
        [width, height].iter().all(|side| (16..=8192).contains(side)).then_some(Self { width, height })
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 1280, height: 800 }
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once(['x', 'X'])
            .and_then(|(width, height)| Self::new(width.parse().ok()?, height.parse().ok()?))
            .ok_or("expected a width and a height from 16 to 8192, such as 1280x800")
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_bounded() {
        assert_eq!("640X480".parse(), Ok(Size { width: 640, height: 480 }));
        for text in ["640", "0x480", "640x-1", "9000x100", "axb", "1x2x3"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
