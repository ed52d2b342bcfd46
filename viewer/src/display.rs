//! kiss3d's window, on screen or off it.

use image::{DynamicImage, RgbImage, Rgba, RgbaImage};
use kiss3d::egui::{Rect, pos2, vec2};
use kiss3d::post_processing::Tonemap;
use kiss3d::window::{CanvasSetup, NumSamples, Window};

use crate::controls::Controls;
use crate::painter::{Painter, Shot};
use crate::panes::{CAPTION_HEIGHT, Panes};
use crate::pointer::Viewport;
use crate::quiet::catch_quietly;
use crate::{Background, Color, Error, Result, Size, View, color_bar, panel};

/// Off screen, strokes grow with the picture from this height on, so that a larger one looks the same.
const BASE_HEIGHT: f32 = 900.0;
/// Captions and the color bar grow with it from this width on.
const BASE_WIDTH: f64 = 1100.0;

const WHITE: Color = Color(255, 255, 255);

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
        let size = self.viewport(controls).size;
        let zoom = if self.on_screen {
            self.window.scale_factor()
        } else {
            (f64::from(size[0]) / BASE_WIDTH).max(1.0)
        };
        let has_bar = controls.shows_color_bar && view.color_bar().is_some();
        let strips = [CAPTION_HEIGHT, if has_bar { color_bar::HEIGHT } else { 0.0 }];
        Panes::new(view.panes(), view.columns(), size, strips.map(|points| (points * zoom).round() as u32))
    }

    /// Draws a frame with one more sample, or with all of them if it is to be `finished`.
    pub fn draw(&mut self, controls: &mut Controls, view: &mut dyn View, finished: bool) {
        let background = if controls.background == Background::Dark { Color(22, 24, 28) } else { WHITE };
        self.draw_on(background, controls, view, finished);
    }

    fn draw_on(&mut self, background: Color, controls: &mut Controls, view: &mut dyn View, finished: bool) {
        let Viewport { left, size } = self.viewport(controls);
        let (panes, scale) = (self.panes(controls, view), self.window.scale_factor());
        if self.has_text(controls, view) {
            self.window.draw_ui(|context| {
                let ink = controls.background.ink();
                if panes.has_captions() {
                    panes.write_captions(context, view, ink, left, scale);
                }
                if let Some(bar) = view.color_bar().filter(|_| panes.foot > 0) {
                    let [x, y, width, height] = [left, size[1] - panes.foot, size[0], panes.foot]
                        .map(|pixels| (f64::from(pixels) / scale) as f32);
                    bar.draw(context, Rect::from_min_size(pos2(x, y), vec2(width, height)), ink);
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
            background,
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

    pub fn picture(&mut self, controls: &mut Controls, view: &mut dyn View) -> DynamicImage {
        // egui takes up the scale in one frame and measures its tables in the next.
        let frames = if self.has_text(controls, view) { 3 } else { 1 };
        (0..frames).for_each(|_| self.draw(controls, view, true));
        let picture = self.window.snap_image();
        if controls.background != Background::Transparent {
            return picture.into();
        }
        self.draw_on(Color(0, 0, 0), controls, view, true);
        matte(&picture, &self.window.snap_image()).into()
    }

    fn has_text(&self, controls: &Controls, view: &dyn View) -> bool {
        let panes = self.panes(controls, view);
        self.viewport(controls).left > 0 || panes.has_captions() || panes.foot > 0
    }
}

/// The colors and opacities that give these two pictures over white and over black (Smith and Blinn 1996). What
/// the background adds to a pixel is the part that shows through.
fn matte(on_white: &RgbImage, on_black: &RgbImage) -> RgbaImage {
    RgbaImage::from_fn(on_white.width(), on_white.height(), |x, y| {
        let [white, black] = [on_white, on_black].map(|picture| picture[(x, y)].0.map(f32::from));
        let opacity = 1.0 - (0..3).map(|k| white[k] - black[k]).sum::<f32>() / (3.0 * 255.0);
        let [r, g, b] = black.map(|part| part / opacity.max(1e-3));
        Rgba([r, g, b, 255.0 * opacity].map(|part| part.round() as u8))
    })
}
