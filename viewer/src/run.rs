//! Shows a view in a window, or writes its pictures.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use image::{DynamicImage, RgbImage};
use kiss3d::event::{self, Action, WindowEvent};

use crate::camera::Camera;
use crate::controls::{Controls, Request};
use crate::display::Display;
use crate::pointer::Pointer;
use crate::{Error, Key, Result, Scene, View, ViewOptions, files};

const TURNTABLE_FRAMES: usize = 120;
/// The least time that a moment stays on screen while playing.
const MOMENT: Duration = Duration::from_millis(33);
/// How often a window at rest looks for input, and how often it is drawn, to show slow work's results.
const POLL: Duration = Duration::from_millis(10);
const REDRAW: Duration = Duration::from_millis(400);

/// Writes the pictures that `options` ask for or, if there are none, shows a window until it is
/// closed. Returns the files written, with a recording as its folder. None of `inputs` is written over.
///
/// A window must be opened from the main thread, and a process can open only one. Pictures have no such limits.
pub fn show(view: &mut dyn View, options: &ViewOptions, inputs: &[&Path]) -> Result<Vec<PathBuf>> {
    match options.is_headless() {
        true => on_new_thread(|| show_here(view, options, inputs)),
        false => show_here(view, options, inputs),
    }
}

/// The picture that `--screenshot` would write, without its transparency. It needs no display, and writes no file.
pub fn picture(view: &mut dyn View, options: &ViewOptions) -> Result<RgbImage> {
    on_new_thread(|| Ok(Session::open(view, options, false)?.picture().into_rgb8()))
}

/// kiss3d keeps parts of a closed device in its thread's storage, and fails to open another there.
pub(crate) fn on_new_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn show_here(view: &mut dyn View, options: &ViewOptions, inputs: &[&Path]) -> Result<Vec<PathBuf>> {
    let frames = match (options.frames, view.moments()) {
        (Some(frames), _) => frames as usize,
        (None, 0 | 1) => TURNTABLE_FRAMES,
        (None, moments) => moments,
    };
    files::check_outputs(options, frames, inputs)?;
    let mut session = Session::open(view, options, !options.is_headless())?;
    let mut written = Vec::new();
    if !options.is_headless() {
        session.interact(&mut written);
    }
    if let Some(path) = &options.screenshot {
        files::write_png(path, &session.picture())?;
        written.push(path.clone());
    }
    if let Some(folder) = &options.record {
        session.record(folder, frames, options)?;
        written.push(folder.clone());
    }
    if let Some(path) = &options.save_camera {
        files::write_camera(path, &session.controls.camera)?;
        written.push(path.clone());
    }
    Ok(written)
}

struct Session<'a> {
    view: &'a mut dyn View,
    controls: Controls,
    display: Display,
}

impl<'a> Session<'a> {
    fn open(view: &'a mut dyn View, options: &ViewOptions, on_screen: bool) -> Result<Self> {
        let saved = options.camera.as_deref().map(files::read_camera).transpose()?;
        match options.level[..] {
            [] => {}
            [level] => view.set_level(level)?,
            _ => view.set_levels(&options.level)?,
        }
        match (view.pace(), options.steps) {
            (None, None) => {}
            (None, Some(_)) => return Err(Error::Option("this view is not live, so it has no steps".into())),
            (Some(pace), steps) => {
                let usual = if on_screen || options.record.is_some() { 0 } else { pace.pictured };
                (0..steps.unwrap_or(usual)).for_each(|_| view.step());
            }
        }
        view.set_waiting(!on_screen);
        let display = Display::open(&format!("{} - Osculate", view.title()), options.size, on_screen)?;
        let scene = whole_motion(view);
        let usual = Camera::new(options.up.unwrap_or(view.up()));
        let mut camera = view.angles().map_or(usual, |[yaw, pitch]| Camera { yaw, pitch, ..usual });
        if let Some(axis) = options.cut.and_then(|cut| cut.axis).filter(|_| options.face_cut) {
            camera.face(axis);
        }
        let mut controls = Controls::new(options, saved.unwrap_or(camera), &scene);
        controls.playing = on_screen && view.pace().is_some();
        if saved.is_none() {
            controls.frame(&scene, display.panes(&controls, view).aspect());
        }
        Ok(Self { view, controls, display })
    }

    fn picture(&mut self) -> DynamicImage {
        self.display.picture(&mut self.controls, self.view)
    }

    fn record(&mut self, folder: &Path, frames: usize, options: &ViewOptions) -> Result<()> {
        files::create_folder(folder)?;
        let last_moment = self.view.moments().saturating_sub(1);
        let is_live = self.view.pace().is_some();
        if last_moment == 0 && !is_live && options.camera.is_none() {
            let aspect = self.display.panes(&self.controls, self.view).aspect();
            self.controls.frame_turn(&self.view.scene(), aspect);
        }
        let start = self.controls.camera;
        for frame in 0..frames {
            options.progress.report("recording", frame, frames)?;
            if is_live {
                if frame > 0 {
                    self.view.step();
                }
            } else if last_moment == 0 {
                self.controls.camera.yaw = start.yaw + TAU * frame as f64 / frames as f64;
            } else {
                self.controls.seek(frame * last_moment / (frames - 1).max(1), self.view);
            }
            files::write_png(&files::frame_path(folder, frame), &self.picture())?;
        }
        self.controls.camera = start;
        Ok(())
    }

    fn interact(&mut self, written: &mut Vec<PathBuf>) {
        let mut pointer = Pointer::default();
        let (mut drawn, mut ticked) = (Instant::now(), Instant::now());
        let mut frames_owed = 1;
        while !self.display.window.should_close() {
            if self.read_events(&mut pointer) {
                // The panel hears of an event one frame late, and shows its effect one frame later.
                frames_owed = 3;
            }
            for request in std::mem::take(&mut self.controls.requests) {
                match self.serve(request) {
                    Ok(None) => {}
                    Ok(Some(path)) => {
                        self.controls.status = format!("Saved {}", path.display());
                        written.push(path);
                    }
                    Err(error) => self.controls.status = error.to_string(),
                }
            }
            if self.controls.playing && ticked.elapsed() >= self.view.pace().map_or(MOMENT, |pace| pace.step)
            {
                self.controls.tick(self.view);
                (ticked, frames_owed) = (Instant::now(), frames_owed.max(1));
            }
            if frames_owed > 0 || !self.display.painter.is_finished() || drawn.elapsed() >= REDRAW {
                self.display.draw(&mut self.controls, self.view, false);
                (drawn, frames_owed) = (Instant::now(), frames_owed.max(1) - 1);
            } else {
                std::thread::sleep(POLL);
            }
        }
    }

    /// Returns whether there were any.
    fn read_events(&mut self, pointer: &mut Pointer) -> bool {
        self.display.window.canvas_mut().poll_events();
        let mut any = false;
        for mut event in self.display.window.events().iter() {
            any = true;
            // Otherwise a slider that was dragged would take the arrow keys as well.
            event.inhibited = event.value.is_keyboard_event();
            if let WindowEvent::Key(event::Key::Escape, Action::Press, _) = event.value {
                self.display.window.close();
            } else if let Some(key) = pressed_key(event.value) {
                self.controls.press(key, self.view);
            } else if let Some(gesture) = pointer.read(event.value, &self.display.viewport(&self.controls)) {
                let gesture = self.display.panes(&self.controls, self.view).localise(gesture, self.view);
                self.controls.apply(gesture, self.view);
            }
        }
        any
    }

    /// Returns the file that it wrote, if any.
    fn serve(&mut self, request: Request) -> Result<Option<PathBuf>> {
        match request {
            Request::Frame => {
                self.controls
                    .frame(&self.view.scene(), self.display.panes(&self.controls, self.view).aspect());
                Ok(None)
            }
            Request::SavePicture => {
                let path = files::unused_name("picture", "png");
                files::write_png(&path, &self.picture()).map(|()| Some(path))
            }
            Request::SaveCamera => {
                let path = files::unused_name("camera", "json");
                files::write_camera(&path, &self.controls.camera).map(|()| Some(path))
            }
        }
    }
}

/// The first and last moments together, so that the camera takes in both.
fn whole_motion(view: &mut dyn View) -> Scene {
    let mut scene = Scene::new();
    if view.moments() > 1 {
        view.seek(view.moments() - 1);
        scene = view.scene();
        view.seek(0);
    }
    scene.extend(view.scene());
    scene
}

fn pressed_key(event: WindowEvent) -> Option<Key> {
    match event {
        WindowEvent::Char(letter) if !letter.is_control() => Some(Key::Char(letter.to_ascii_lowercase())),
        WindowEvent::Key(event::Key::Up, Action::Press, _) => Some(Key::Up),
        WindowEvent::Key(event::Key::Down, Action::Press, _) => Some(Key::Down),
        WindowEvent::Key(event::Key::Left, Action::Press, _) => Some(Key::Left),
        WindowEvent::Key(event::Key::Right, Action::Press, _) => Some(Key::Right),
        WindowEvent::Key(event::Key::Back, Action::Press, _) => Some(Key::Backspace),
        _ => None,
    }
}
