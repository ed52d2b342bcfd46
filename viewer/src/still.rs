use kiss3d::egui::Ui;

use crate::{Scene, View};

/// A view in which nothing changes.
pub struct Still {
    /// The heading.
    pub title: String,
    /// Lines of text for the panel.
    pub notes: Vec<String>,
    /// What to draw.
    pub scene: Scene,
}

impl View for Still {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn scene(&mut self) -> Scene {
        self.scene.clone()
    }

    fn panel(&mut self, ui: &mut Ui) {
        for note in &self.notes {
            ui.label(note);
        }
    }
}
