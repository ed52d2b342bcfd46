use std::time::Duration;

use kiss3d::egui::Ui;

use crate::{Axis, ColorBar, Error, Ray, Result, Scene};

/// How a live view runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// The least time that a step stays on screen.
    pub step: Duration,
    /// How many steps in a picture is taken, unless `--steps` says otherwise.
    pub pictured: u32,
}

impl Pace {
    /// Thirty steps a second.
    pub const fn smooth(pictured: u32) -> Self {
        Self { step: Duration::from_millis(33), pictured }
    }
}

/// A key that was pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Key {
    /// A character as the keyboard's layout types it, in lower case.
    Char(char),
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// Backspace.
    Backspace,
}

/// Something to look at. Only [`title`](Self::title) and [`scene`](Self::scene) are required.
pub trait View: Send {
    /// The name of the window and the panel's heading.
    fn title(&self) -> String;

    /// What to draw now. It is asked for every frame, so keep each [`Shape`](crate::Shape) for as
    /// long as it holds: an equal scene is not drawn again.
    fn scene(&mut self) -> Scene;

    /// The axis that points up, unless the options name one.
    fn up(&self) -> Axis {
        Axis::default()
    }

    /// The number of panes, which stand side by side and share the camera. Each [`Item`](crate::Item)
    /// names its own.
    fn panes(&self) -> usize {
        1
    }

    /// How many panes stand in a row, if that is not to follow from the picture's shape.
    fn columns(&self) -> Option<usize> {
        None
    }

    /// The scale that the scene's colors are on, to stand below it.
    fn color_bar(&self) -> Option<ColorBar> {
        None
    }

    /// Up to two lines to stand above one of several panes.
    fn caption(&mut self, _pane: usize) -> String {
        String::new()
    }

    /// Hears which pane a click is in, before [`click`](Self::click) does.
    fn choose_pane(&mut self, _pane: usize) {}

    /// Adds the view's own controls and figures to the panel.
    fn panel(&mut self, _ui: &mut Ui) {}

    /// The view's own keys and what each does, for the panel.
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Takes a key that the controls shared by all views do not use.
    fn press(&mut self, _key: Key) {}

    /// Takes a click, as the part of the line of sight that is not cut away.
    fn click(&mut self, _ray: &Ray) {}

    /// Goes to the level that `--level` names.
    fn set_level(&mut self, _level: usize) -> Result<()> {
        Err(Error::Option("this view has no levels".into()))
    }

    /// Shows the several levels that `--level` names side by side.
    fn set_levels(&mut self, _levels: &[usize]) -> Result<()> {
        Err(Error::Option("this view cannot show levels side by side".into()))
    }

    /// The number of moments in time. With more than one, the user can play, step and scrub them.
    fn moments(&self) -> usize {
        1
    }

    /// Goes to one of the [`moments`](Self::moments).
    fn seek(&mut self, _moment: usize) {}

    /// How it runs, if it is live: time then has no end and no way back, and the user can pause, step and
    /// reset it. [`Live`](crate::Live) makes such a view.
    fn pace(&self) -> Option<Pace> {
        None
    }

    /// Takes a live view one step on.
    fn step(&mut self) {}

    /// Takes a live view back to its start.
    fn reset(&mut self) {}

    /// The camera's first yaw and pitch, in radians, if the usual ones do not suit.
    fn angles(&self) -> Option<[f64; 2]> {
        None
    }

    /// Says whether `scene` and `panel` must wait for slow work, as for a picture, or should leave
    /// out what is not ready, as in a window.
    fn set_waiting(&mut self, _waiting: bool) {}
}
