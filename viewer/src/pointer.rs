//! Turns the mouse's events into gestures.

use kiss3d::event::{Action, Modifiers, MouseButton, WindowEvent};
use osculate::nalgebra::Vector2;

/// How far the pointer may stray during a click, in half heights of the picture.
const CLICK_SLACK: f64 = 0.01;

/// Places and moves are right and up from the picture's middle, in half heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gesture {
    Orbit(Vector2<f64>),
    Pan(Vector2<f64>),
    Zoom { factor: f64, at: Vector2<f64> },
    Click(Vector2<f64>),
}

/// The part of the window that shows the scene, in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub left: u32,
    pub size: [u32; 2],
}

impl Viewport {
    pub fn aspect(&self) -> f64 {
        f64::from(self.size[0]) / f64::from(self.size[1])
    }

    fn place(&self, x: f64, y: f64) -> Vector2<f64> {
        let [width, height] = self.size.map(f64::from);
        Vector2::new(2.0 * (x - f64::from(self.left)) - width, height - 2.0 * y) / height
    }
}

#[derive(Default)]
pub(crate) struct Pointer {
    at: Vector2<f64>,
    held: Option<Hold>,
}

struct Hold {
    pans: bool,
    /// Where the button went down, for as long as this may be a click.
    click: Option<Vector2<f64>>,
}

impl Pointer {
    /// The gesture that `event` completes. What starts over the panel is left to the panel.
    pub fn read(&mut self, event: WindowEvent, viewport: &Viewport) -> Option<Gesture> {
        let over_scene = self.at.x >= -viewport.aspect();
        match event {
            WindowEvent::CursorPos(x, y, _) => {
                let before = std::mem::replace(&mut self.at, viewport.place(x, y));
                let hold = self.held.as_mut()?;
                if hold.click.is_some_and(|start| (self.at - start).norm() < CLICK_SLACK) {
                    return None;
                }
                let drag = self.at - hold.click.take().unwrap_or(before);
                Some(if hold.pans { Gesture::Pan(drag) } else { Gesture::Orbit(drag) })
            }
            WindowEvent::MouseButton(button, Action::Press, modifiers) if over_scene => {
                let pans = button != MouseButton::Button1 || modifiers.contains(Modifiers::Shift);
                self.held = Some(Hold { pans, click: (!pans).then_some(self.at) });
                None
            }
            WindowEvent::MouseButton(_, Action::Release, _) => self.held.take()?.click.map(Gesture::Click),
            // kiss3d counts a notch of the wheel as 10.
            WindowEvent::Scroll(_, amount, _) if over_scene => {
                Some(Gesture::Zoom { factor: (-0.012 * amount.clamp(-50.0, 50.0)).exp(), at: self.at })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gestures(button: MouseButton, path: &[(f64, f64)]) -> Vec<Gesture> {
        let mut events: Vec<_> =
            path.iter().map(|&(x, y)| WindowEvent::CursorPos(x, y, Modifiers::empty())).collect();
        events.insert(1, WindowEvent::MouseButton(button, Action::Press, Modifiers::empty()));
        events.push(WindowEvent::MouseButton(button, Action::Release, Modifiers::empty()));
        let mut pointer = Pointer::default();
        events
            .into_iter()
            .filter_map(|event| pointer.read(event, &Viewport { left: 200, size: [800, 400] }))
            .collect()
    }

    #[test]
    fn a_shaky_click_is_a_click() {
        let found = gestures(MouseButton::Button1, &[(700.0, 100.0), (701.0, 100.0)]);
        assert_eq!(found, [Gesture::Click(Vector2::new(0.5, 0.5))]);
    }

    #[test]
    fn a_drag_that_returns_is_no_click() {
        let path = [(600.0, 200.0), (700.0, 200.0), (600.0, 200.0)];
        let moves = [0.5, -0.5].map(|x| Vector2::new(x, 0.0));
        assert_eq!(gestures(MouseButton::Button1, &path), moves.map(Gesture::Orbit));
        assert_eq!(gestures(MouseButton::Button2, &path), moves.map(Gesture::Pan));
    }

    #[test]
    fn a_drag_from_the_panel_moves_nothing() {
        assert_eq!(gestures(MouseButton::Button1, &[(100.0, 200.0), (700.0, 200.0)]), []);
    }
}
