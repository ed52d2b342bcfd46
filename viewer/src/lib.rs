//! Windows and pictures of Osculate's queries.
//!
//! A [`View`] says what to draw, as a [`Scene`] in the input's own coordinates. [`show`] gives it a
//! camera, a panel, a cutting plane and a clock, in a window or in PNG files, as its
//! [`ViewOptions`] ask.
//!
//! It serves the command line and the experiments, and its interface changes with them.
//!
//! ```no_run
//! use osculate_viewer::{Color, Item, Scene, Shape, View, ViewOptions};
//!
//! struct Lone(Shape);
//!
//! impl View for Lone {
//!     fn title(&self) -> String {
//!         "A knot".into()
//!     }
//!     fn scene(&mut self) -> Scene {
//!         vec![Item::new(&self.0)]
//!     }
//! }
//!
//! let knot = Shape::mesh(&osculate::shapes::builtin("knot")?, Color::CLAY);
//! osculate_viewer::show(&mut Lone(knot), &ViewOptions::default(), &[])?;
//! # Ok::<(), osculate_viewer::Error>(())
//! ```

mod background;
mod camera;
mod cloth;
mod color_bar;
mod controls;
mod cut;
mod detection;
mod display;
mod error;
mod files;
mod live;
mod normals;
mod options;
mod painter;
mod panel;
mod panes;
mod pointer;
mod quiet;
mod refit;
mod report;
mod robot;
mod robot_path;
mod run;
mod scene;
mod separation;
mod sphere_tree;
mod still;
mod sweep;
mod tangle;
mod view;

pub use camera::{Axis, Ray};
pub use cloth::ClothView;
pub use color_bar::ColorBar;
pub use cut::Cut;
pub use detection::DetectionView;
pub use error::{Error, Result};
pub use image::RgbImage;
pub use kiss3d::egui;
pub use live::{Live, Simulation};
pub use options::{Background, Size, ViewOptions};
pub use refit::RefitView;
pub use report::report_pictures;
pub use robot::RobotView;
pub use robot_path::RobotPathView;
pub use run::{picture, show};
pub use scene::{Color, Item, Scene, Shape};
pub use separation::SeparationView;
pub use sphere_tree::{Coloring, SphereTreeStyle, SphereTreeView};
pub use still::Still;
pub use sweep::SweepView;
pub use tangle::TangleView;
pub use view::{Key, Pace, View};
