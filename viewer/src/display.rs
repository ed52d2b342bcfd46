//! kiss3d's window, on screen or off it.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

use image::RgbImage;
use kiss3d::post_processing::Tonemap;
use kiss3d::window::{CanvasSetup, NumSamples, Window};

use crate::controls::Controls;
use crate::painter::{Painter, Shot};
use crate::panes::{CAPTION_HEIGHT, Panes};
use crate::pointer::Viewport;
use crate::{Background, Color, Error, Result, Size, View, panel};

/// Off screen, strokes grow with the picture from this height on, so that a larger one looks the same.
const BASE_HEIGHT: f32 = 900.0;

pub(crate) struct Display {
    // Declared first, since the window takes the device with it.
    pub painter: Painter,
    pub window: Window,
    on_screen: bool,
}

impl Display {
    pub fn open(title: &str, Size { width, height }: Size, on_screen: bool) -> Result<Self> {
        let setup = CanvasSetup { samples: NumSamples::One, ..CanvasSetup::default() };
        let opened = catch_quietly(|| match on_screen {
            true => pollster::block_on(Window::new_with_setup(title, width, height, setup)),
            false => pollster::block_on(Window::new_headless_with_setup(width, height, setup)),
        });
        let mut window = opened.map_err(|cause| {
            let names = |words: &[&str]| words.iter().any(|word| cause.contains(word));
            if names(&["find an adapter", "find an appropriate adapter"]) {
                Error::NoAdapter
            } else if names(&["create event loop", "create window", "libxkbcommon"]) {
                Error::NoDisplay
            } else {
                Error::Graphics(cause.split_whitespace().collect::<Vec<_>>().join(" "))
            }
        })?;
        window.set_shadows_enabled(false);
        window.set_tonemap(Tonemap::None);
        Ok(Self { painter: Painter::new(), window, on_screen })
    }

    /// The panel gives way in a window that is too narrow for it.
    pub fn viewport(&self, controls: &Controls) -> Viewport {
        let panel = (f64::from(panel::WIDTH) * self.window.scale_factor()).round() as u32;
        let left = if controls.shows_panel && 2 * self.window.width() >= 3 * panel { panel } else { 0 };
        Viewport { left, size: [self.window.width() - left, self.window.height()] }
    }

    pub fn panes(&self, controls: &Controls, view: &dyn View) -> Panes {
        let strip = (CAPTION_HEIGHT * self.window.scale_factor()).round() as u32;
        Panes::new(view.panes(), self.viewport(controls).size, strip)
    }

    /// Draws a frame with one more sample, or with all of them if it is to be `finished`.
    pub fn draw(&mut self, controls: &mut Controls, view: &mut dyn View, finished: bool) {
        let Viewport { left, size } = self.viewport(controls);
        let (panes, scale) = (self.panes(controls, view), self.window.scale_factor());
        if left > 0 || panes.has_captions() {
            self.window.draw_ui(|context| {
                if panes.has_captions() {
                    panes.write_captions(context, view, controls.background, left, scale);
                }
                if left > 0 {
                    panel::show(context, controls, view, self.on_screen);
                }
            });
        }
        let shot = Shot {
            scene: view.scene(),
            camera: controls.camera,
            cut: controls.plane(),
            background: match controls.background {
                Background::White => Color(255, 255, 255),
                Background::Dark => Color(22, 24, 28),
            },
            left,
            size,
            panes,
            pixels_per_point: match self.on_screen {
                true => (self.window.scale_factor() as f32).max(1.0),
                false => (size[1] as f32 / BASE_HEIGHT).max(1.0),
            },
        };
        self.painter.refine(&shot);
        while finished && !self.painter.is_finished() {
            self.painter.refine(&shot);
        }
        pollster::block_on(self.window.render(None, None, None, None, None, Some(&mut self.painter)));
    }

    pub fn picture(&mut self, controls: &mut Controls, view: &mut dyn View) -> RgbImage {
        // egui takes up the scale in one frame and measures its tables in the next.
        let has_text = self.viewport(controls).left > 0 || self.panes(controls, view).has_captions();
        let frames = if has_text { 3 } else { 1 };
        (0..frames).for_each(|_| self.draw(controls, view, true));
        self.window.snap_image()
    }
}

/// kiss3d panics where it finds no display or adapter. This returns the message instead of printing it.
fn catch_quietly<T>(work: impl FnOnce() -> T + panic::UnwindSafe) -> Result<T, String> {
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
    let outcome = panic::catch_unwind(work);
    QUIET.set(false);
    outcome.map_err(|payload| payload.downcast_ref::<String>().cloned().unwrap_or_default())
}
