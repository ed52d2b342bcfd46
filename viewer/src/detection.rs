//! The spheres of a time-critical test, as its budget grows.

use kiss3d::egui::Ui;
use osculate::mesh::Posed;
use osculate::proximity::{Allowance, Detection, Verdict};

use crate::{Color, Item, Key, Scene, Shape, View};

/// The budget doubles in this many moments.
const MOMENTS_PER_DOUBLING: f64 = 3.0;

/// The first moment's budget, which is enough for a tree's first levels.
const FIRST_BUDGET: f64 = 32.0;

/// Shows the contacts of a [`Detection`] at each budget. Its moments are the budgets.
pub struct DetectionView<'a> {
    meshes: [Item; 2],
    /// Named tests of the same two bodies, not yet refined.
    detections: Vec<(String, Detection<'a>)>,
    chosen: usize,
    moments: usize,
    moment: usize,
    spheres: Scene,
    note: String,
}

fn budget(moment: usize) -> u64 {
    (FIRST_BUDGET * (moment as f64 / MOMENTS_PER_DOUBLING).exp2()) as u64
}

impl<'a> DetectionView<'a> {
    /// A view of one of `detections` at a time, each a test of `bodies` with other trees.
    pub fn new(bodies: [Posed<'a>; 2], detections: Vec<(String, Detection<'a>)>) -> Self {
        let meshes = bodies.map(|body| Item {
            pose: *body.pose.isometry(),
            ..Item::new(&Shape::mesh(body.mesh, Color::CLAY))
        });
        let tests = detections.iter().map(|(_, detection)| {
            let mut finished = detection.clone();
            finished.refine(&Allowance::default());
            finished.tests()
        });
        let most = tests.max().unwrap_or(0);
        let moments = 1 + (0..).take_while(|&moment| budget(moment) < most).count();
        let mut view = Self {
            meshes,
            detections,
            chosen: 0,
            moments,
            moment: 0,
            spheres: Vec::new(),
            note: String::new(),
        };
        view.seek(0);
        view
    }
}

impl View for DetectionView<'_> {
    fn title(&self) -> String {
        "Time-critical detection".into()
    }

    fn scene(&mut self) -> Scene {
        self.meshes.iter().chain(&self.spheres).cloned().collect()
    }

    fn panel(&mut self, ui: &mut Ui) {
        let before = self.chosen;
        for (index, (name, _)) in self.detections.iter().enumerate() {
            ui.radio_value(&mut self.chosen, index, name);
        }
        if self.chosen != before {
            self.seek(self.moment);
        }
        ui.label(&self.note);
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("M", "the next method")]
    }

    fn press(&mut self, key: Key) {
        if key == Key::Char('m') {
            self.chosen = (self.chosen + 1) % self.detections.len().max(1);
            self.seek(self.moment);
        }
    }

    fn moments(&self) -> usize {
        self.moments
    }

    fn seek(&mut self, moment: usize) {
        self.moment = moment;
        let Some((_, mut detection)) = self.detections.get(self.chosen).cloned() else { return };
        let verdict = match detection.refine(&Allowance { tests: Some(budget(moment)), ..Default::default() })
        {
            Verdict::Apart => "Apart",
            Verdict::Colliding => "Colliding",
            Verdict::Undecided => "Undecided",
        };
        self.note = format!(
            "{verdict} after {} tests\nOverlapping pairs: {}",
            detection.tests(),
            detection.contacts().len()
        );
        let layer = |(body, color): (usize, Color)| {
            let spheres: Vec<_> =
                detection.contacts().map(|contact| (contact.spheres[body], color)).collect();
            (!spheres.is_empty()).then(|| Item { opacity: 0.35, ..Item::new(&Shape::spheres(&spheres)) })
        };
        self.spheres = [Color::BLUE, Color::ORANGE].into_iter().enumerate().filter_map(layer).collect();
    }
}
