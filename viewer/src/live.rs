//! A view of something that is worked out as it is watched.

use kiss3d::egui::Ui;

use crate::{Key, Pace, Ray, Scene, View};

/// A state that goes on in steps. Reset goes back to a clone of the first.
pub trait Simulation: Clone + Send {
    /// The panel's heading.
    const TITLE: &str;
    /// How it runs.
    const PACE: Pace;
    /// As [`View::keys`].
    const KEYS: &[(&str, &str)] = &[];
    /// As [`View::angles`].
    const ANGLES: Option<[f64; 2]> = None;

    /// Goes one step on. An error is shown in the panel, and stops time until a reset.
    fn step(&mut self) -> Result<(), Box<dyn std::error::Error + Send + Sync>>;

    /// What to draw. It is asked for only after a change.
    fn scene(&self) -> Scene;

    /// Lines of text for the panel.
    fn notes(&self) -> Vec<String>;

    /// Adds controls to the panel, and says whether they changed anything.
    fn controls(&mut self, _ui: &mut Ui) -> bool {
        false
    }

    /// As [`View::press`].
    fn press(&mut self, _key: Key) {}

    /// As [`View::click`].
    fn click(&mut self, _ray: &Ray) {}
}

/// The [`View`] of a [`Simulation`].
pub struct Live<S> {
    start: S,
    now: S,
    steps: u64,
    fault: Option<String>,
    scene: Option<Scene>,
}

impl<S: Simulation> Live<S> {
    /// At its start.
    pub fn new(start: S) -> Self {
        Self { now: start.clone(), start, steps: 0, fault: None, scene: None }
    }

    fn changing(&mut self) -> &mut S {
        self.scene = None;
        &mut self.now
    }
}

impl<S: Simulation> View for Live<S> {
    fn title(&self) -> String {
        S::TITLE.into()
    }

    fn scene(&mut self) -> Scene {
        self.scene.get_or_insert_with(|| self.now.scene()).clone()
    }

    fn panel(&mut self, ui: &mut Ui) {
        if self.now.controls(ui) {
            self.scene = None;
        }
        for note in self.now.notes() {
            ui.label(note);
        }
        ui.weak(format!("Step {}", self.steps));
        if let Some(fault) = &self.fault {
            ui.colored_label(ui.visuals().error_fg_color, format!("Stopped: {fault}"));
        }
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        S::KEYS
    }

    fn press(&mut self, key: Key) {
        self.changing().press(key);
    }

    fn click(&mut self, ray: &Ray) {
        self.changing().click(ray);
    }

    fn pace(&self) -> Option<Pace> {
        Some(S::PACE)
    }

    fn step(&mut self) {
        if self.fault.is_none() {
            self.fault = self.changing().step().err().map(|fault| fault.to_string());
            self.steps += 1;
        }
    }

    fn reset(&mut self) {
        *self = Self::new(self.start.clone());
    }

    fn angles(&self) -> Option<[f64; 2]> {
        S::ANGLES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::camera::Camera;
    use crate::controls::Controls;
    use crate::{Axis, ViewOptions};

    /// Counts to 5, and then fails.
    #[derive(Clone)]
    struct Counter(u32);

    impl Simulation for Counter {
        const TITLE: &str = "";
        const PACE: Pace = Pace::smooth(0);

        fn step(&mut self) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
            self.0 += 1;
            if self.0 < 5 { Ok(()) } else { Err("full".into()) }
        }
        fn scene(&self) -> Scene {
            Scene::new()
        }
        fn notes(&self) -> Vec<String> {
            Vec::new()
        }
    }

    #[test]
    fn keys_play_pause_step_and_reset_and_a_fault_stops_time() {
        let mut controls = Controls::new(&ViewOptions::default(), Camera::new(Axis::Y), &Scene::new());
        let mut view = Live::new(Counter(0));
        for (letter, ticks, count) in [(' ', 2, 2), (' ', 2, 2), ('.', 2, 3), (' ', 9, 5), ('r', 1, 1)] {
            controls.press(Key::Char(letter), &mut view);
            (0..ticks).for_each(|_| controls.tick(&mut view));
            assert_eq!((view.now.0, view.fault.is_some()), (count, count == 5));
        }
    }
}
