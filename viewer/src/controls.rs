//! The state that every view has, and the keys and gestures that change it.

use osculate::{Aabb, Sphere, Vector};

use crate::camera::Camera;
use crate::cut::Plane;
use crate::pointer::Gesture;
use crate::{Axis, Background, Cut, Item, Key, Scene, View, ViewOptions};

pub(crate) const KEYS: &[(&str, &str)] = &[
    ("Drag", "orbit"),
    ("Right drag", "pan"),
    ("Wheel", "zoom"),
    ("F", "frame the scene"),
    ("X  Y  Z", "cut across an axis"),
    ("V", "cut facing the camera"),
    ("[  ]", "move the cut"),
    ("B", "background"),
    ("H", "hide the panel"),
    ("P", "save a picture"),
    ("C", "save the camera"),
    ("Esc", "close"),
];

pub(crate) const TIME_KEYS: &[(&str, &str)] =
    &[("Space", "play or pause"), (",  .", "step"), ("R", "rewind")];

pub(crate) const LIVE_KEYS: &[(&str, &str)] = &[("Space", "play or pause"), (".", "step"), ("R", "reset")];

/// What a key or a button asks of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Frame,
    SavePicture,
    SaveCamera,
}

pub(crate) struct Controls {
    pub camera: Camera,
    pub cut: Option<Cut>,
    pub background: Background,
    pub shows_panel: bool,
    pub shows_color_bar: bool,
    pub moment: usize,
    pub playing: bool,
    pub requests: Vec<Request>,
    /// What became of the last request.
    pub status: String,
    /// The first scene's bounds. The cut keeps to them, so that it stays put as the scene changes.
    bounds: Aabb,
    /// The direction to the camera when the cut was chosen.
    cut_toward: Vector,
}

impl Controls {
    pub fn new(options: &ViewOptions, camera: Camera, scene: &Scene) -> Self {
        Self {
            camera,
            cut: options.cut,
            background: options.background,
            shows_panel: !options.no_panel,
            shows_color_bar: !options.no_color_bar,
            moment: 0,
            playing: false,
            requests: Vec::new(),
            status: String::new(),
            bounds: bounds(extent(scene)),
            cut_toward: camera.axes().column(2).into(),
        }
    }

    pub fn plane(&self) -> Option<Plane> {
        let toward = |cut: Cut| cut.axis.map_or(self.camera.axes().column(2).into(), |_| self.cut_toward);
        self.cut.map(|cut| cut.plane(&self.bounds, &toward(cut)))
    }

    /// Cuts across `axis` or the line of sight, or stops if that is the cut already.
    pub fn toggle_cut(&mut self, axis: Option<Axis>) {
        self.cut = self.cut.is_none_or(|cut| cut.axis != axis).then_some(Cut { axis, fraction: 0.5 });
        self.cut_toward = self.camera.axes().column(2).into();
    }

    pub fn frame(&mut self, scene: &Scene, aspect: f64) {
        self.camera.frame(extent(scene), bounds(extent(scene)).center(), aspect);
    }

    pub fn frame_turn(&mut self, scene: &Scene, aspect: f64) {
        self.camera.frame_turn(extent(scene), bounds(extent(scene)).center(), aspect);
    }

    pub fn seek(&mut self, moment: usize, view: &mut dyn View) {
        self.moment = moment.min(view.moments().saturating_sub(1));
        view.seek(self.moment);
    }

    /// Steps on if time is playing, and stops at the end.
    pub fn tick(&mut self, view: &mut dyn View) {
        if self.playing && view.pace().is_some() {
            view.step();
        } else if self.playing {
            self.seek(self.moment + 1, view);
            self.playing = self.moment + 1 < view.moments();
        }
    }

    pub fn press(&mut self, key: Key, view: &mut dyn View) {
        let Key::Char(letter) = key else { return view.press(key) };
        let (moves, is_live) = (view.moments() > 1, view.pace().is_some());
        match letter {
            'x' => self.toggle_cut(Some(Axis::X)),
            'y' => self.toggle_cut(Some(Axis::Y)),
            'z' => self.toggle_cut(Some(Axis::Z)),
            'v' => self.toggle_cut(None),
            '[' | ']' => {
                if let Some(cut) = &mut self.cut {
                    cut.fraction = (cut.fraction + if letter == '[' { -0.02 } else { 0.02 }).clamp(0.0, 1.0);
                }
            }
            'b' if self.background != Background::Dark => self.background = Background::Dark,
            'b' => self.background = Background::White,
            'h' => self.shows_panel ^= true,
            'f' => self.requests.push(Request::Frame),
            'p' => self.requests.push(Request::SavePicture),
            'c' => self.requests.push(Request::SaveCamera),
            ' ' if is_live => self.playing ^= true,
            '.' if is_live => {
                self.playing = false;
                view.step();
            }
            'r' if is_live => view.reset(),
            ' ' if moves => {
                self.playing ^= true;
                if self.playing && self.moment + 1 == view.moments() {
                    self.seek(0, view);
                }
            }
            ',' | '.' | 'r' if moves => {
                self.playing = false;
                let moment = match letter {
                    ',' => self.moment.saturating_sub(1),
                    '.' => self.moment + 1,
                    _ => 0,
                };
                self.seek(moment, view);
            }
            _ => view.press(key),
        }
    }

    pub fn apply(&mut self, gesture: Gesture, view: &mut dyn View) {
        match gesture {
            Gesture::Orbit(drag) => self.camera.orbit(drag),
            Gesture::Pan(drag) => self.camera.pan(drag),
            Gesture::Zoom { factor, at } => self.camera.zoom(factor, at),
            Gesture::Click(at) => {
                let ray = self.camera.ray(at);
                view.click(&self.plane().map_or(ray, |plane| plane.clip(ray)));
            }
        }
    }
}

fn extent(scene: &Scene) -> impl Iterator<Item = Sphere> {
    scene.iter().flat_map(Item::extent)
}

fn bounds(parts: impl Iterator<Item = Sphere>) -> Aabb {
    let all = parts.map(|part| part.bounds()).reduce(|a, b| a.merged(&b));
    all.unwrap_or(Aabb::around([osculate::Point::origin()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Film {
        moment: usize,
        keys: Vec<Key>,
    }

    impl View for Film {
        fn title(&self) -> String {
            String::new()
        }
        fn scene(&mut self) -> Scene {
            Scene::new()
        }
        fn press(&mut self, key: Key) {
            self.keys.push(key);
        }
        fn moments(&self) -> usize {
            3
        }
        fn seek(&mut self, moment: usize) {
            self.moment = moment;
        }
    }

    fn after(keys: &str) -> (Controls, Film) {
        let mut controls = Controls::new(&ViewOptions::default(), Camera::new(Axis::Y), &Scene::new());
        let mut film = Film::default();
        keys.chars().for_each(|letter| controls.press(Key::Char(letter), &mut film));
        (controls, film)
    }

    #[test]
    fn keys_work_the_cut_and_the_rest_reach_the_view() {
        let (controls, film) = after("xz]w");
        assert_eq!(controls.cut, Some(Cut { axis: Some(Axis::Z), fraction: 0.52 }));
        assert_eq!(controls.plane().unwrap().normal, Vector::z());
        assert_eq!(film.keys, [Key::Char('w')]);
        assert_eq!(after("xx").0.cut, None);
    }

    #[test]
    fn time_stays_within_its_moments() {
        assert_eq!(after("....,").1.moment, 1);
        assert_eq!(after("..r,").1.moment, 0);
        let (mut controls, mut film) = after(".. ");
        assert_eq!((film.moment, controls.playing), (0, true));
        (0..5).for_each(|_| controls.tick(&mut film));
        assert_eq!((film.moment, controls.playing), (2, false));
    }
}
