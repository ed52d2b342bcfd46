//! The frames of a cloth, with its cleared patches and its crossings.

use kiss3d::egui::Ui;
use osculate::Result;
use osculate::cloth::{CheckOptions, Crossings, CurveKind, Frame, Sequence, Untangled};

use crate::{Color, Item, Key, Scene, Shape, View};

/// For cleared patches. None is near red, which marks the crossings.
const PATCH_COLORS: [Color; 7] = [
    Color(110, 190, 140),
    Color(120, 170, 230),
    Color(190, 215, 120),
    Color(160, 145, 220),
    Color(100, 200, 205),
    Color(70, 150, 120),
    Color(90, 125, 195),
];
const CURVE_COLOR: Color = Color(255, 215, 0);

/// Steps through frames, which it reads and checks as they are shown.
pub struct ClothView<'a> {
    title: String,
    frames: Sequence<'a>,
    moment: usize,
    /// The one frame to show, if not all.
    only: Option<usize>,
    /// What is on show, and for which moment and switches.
    shown: Option<((usize, Switches), Scene, Vec<String>)>,
    switches: Switches,
}

#[derive(Clone, Copy, PartialEq)]
struct Switches {
    patches: bool,
    obstacles: bool,
    edges: bool,
    see_through: bool,
}

impl<'a> ClothView<'a> {
    /// Opens at the first of `frames`.
    pub fn new(title: String, frames: Sequence<'a>) -> Self {
        let switches = Switches { patches: true, obstacles: true, edges: false, see_through: false };
        Self { title, frames, moment: 0, only: None, shown: None, switches }
    }

    /// Plays the history of an untangling, in which the curves shrink. `frame` has the faces and the obstacles.
    pub fn of_untangling(frame: &'a Frame, untangled: &'a Untangled) -> Self {
        // One round often undoes most of a tangle, so the rounds are blended into at least this many moments.
        const MOMENTS: usize = 48;
        let (history, steps) = (&untangled.history, untangled.history.len().saturating_sub(1));
        let in_step = MOMENTS.div_ceil(steps.max(1));
        let frames = Sequence::new(steps * in_step + 1, move |moment| {
            let (step, fraction) = (moment / in_step, (moment % in_step) as f64 / in_step as f64);
            let ends = history[step].iter().zip(&history[steps.min(step + 1)]);
            Ok(Frame {
                name: format!("{}, after {step} of {steps} moves", frame.name),
                cloth: frame
                    .cloth
                    .with_vertices(ends.map(|(from, to)| from + (to - from) * fraction).collect())?,
                obstacles: frame.obstacles.clone(),
            })
        });
        Self::new("Untangling".into(), frames).without_patches()
    }

    /// Shows that frame alone, if one is named.
    pub fn only(self, frame: Option<usize>) -> Self {
        Self { only: frame, ..self }
    }

    /// Starts with the cloth in one color.
    pub fn without_patches(self) -> Self {
        Self { switches: Switches { patches: false, ..self.switches }, ..self }
    }

    fn shown(&mut self) -> (&Scene, &[String]) {
        let wanted = (self.moment, self.switches);
        let shown = self.shown.take().filter(|shown| shown.0 == wanted).unwrap_or_else(|| {
            let (scene, notes) = self.draw().unwrap_or_else(|error| (Vec::new(), vec![error.to_string()]));
            (wanted, scene, notes)
        });
        let (_, scene, notes) = self.shown.insert(shown);
        (scene, notes)
    }

    fn draw(&mut self) -> Result<(Scene, Vec<String>)> {
        let checked = self.frames.check(self.only.unwrap_or(self.moment), &CheckOptions::default())?;
        let patches = self.frames.cleared_patches(&checked)?;
        let (frame, crossings) = (&*checked.meshes, &checked.crossings);
        Ok((self.items(frame, crossings, &patches), notes(frame, crossings, &patches)))
    }

    fn items(&self, frame: &Frame, crossings: &Crossings, patches: &[Option<u32>]) -> Scene {
        let Switches { patches: shows_patches, obstacles, edges, see_through } = self.switches;
        let plain = if shows_patches { Color::CLAY } else { PATCH_COLORS[1] };
        let color =
            |patch: u32| PATCH_COLORS[(patch.wrapping_mul(0x9e37_79b9) >> 16) as usize % PATCH_COLORS.len()];
        let mut colors: Vec<Color> =
            patches.iter().map(|patch| patch.filter(|_| shows_patches).map_or(plain, color)).collect();
        crossings.faces().for_each(|face| colors[face as usize] = Color::RED);
        let bodies = frame.obstacles.iter().filter(|_| obstacles);
        let mut scene: Scene = bodies.map(|mesh| Item::new(&Shape::mesh(mesh, Color::GRAY))).collect();
        // A lone point is a line of no length.
        let lines = crossings.all_curves().flat_map(|curve| {
            curve
                .array_windows()
                .copied()
                .chain((curve.len() == 1).then(|| [curve[0]; 2]))
                .map(|ends| (ends, CURVE_COLOR))
        });
        let lines: Vec<_> = lines.collect();
        scene.extend((!lines.is_empty()).then(|| Item {
            stroke: 2.5,
            decal: true,
            ..Item::new(&Shape::lines(&lines))
        }));
        let (opacity, stroke) = (if see_through { 0.35 } else { 1.0 }, if edges { 0.7 } else { 0.0 });
        scene.push(Item {
            opacity,
            stroke,
            ..Item::new(&Shape::painted_mesh(&frame.cloth, |face| colors[face]))
        });
        scene
    }
}

fn notes(frame: &Frame, crossings: &Crossings, patches: &[Option<u32>]) -> Vec<String> {
    let cleared = 100.0 * patches.iter().flatten().count() as f64 / patches.len() as f64;
    let mut notes =
        vec![frame.name.clone(), format!("Pairs of faces that meet (red): {}", crossings.pairs.len())];
    for (index, with) in crossings.obstacles.iter().enumerate() {
        notes.push(format!(
            "Obstacle {index}: {} pairs, {} vertices inside",
            with.pairs.len(),
            with.vertices_inside
        ));
    }
    let kinds = Vec::from_iter(crossings.all_curve_kinds());
    notes.push(format!(
        "Curves (yellow): {}",
        if kinds.is_empty() { "0".into() } else { CurveKind::tally(&kinds) }
    ));
    notes.push(format!("Faces in cleared patches: {cleared:.0}%"));
    notes
}

impl View for ClothView<'_> {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn scene(&mut self) -> Scene {
        self.shown().0.clone()
    }

    fn panel(&mut self, ui: &mut Ui) {
        for note in self.shown().1 {
            ui.label(note);
        }
        ui.separator();
        ui.checkbox(&mut self.switches.patches, "A color for each cleared patch");
        ui.checkbox(&mut self.switches.obstacles, "Obstacles");
        ui.checkbox(&mut self.switches.edges, "Edges");
        ui.checkbox(&mut self.switches.see_through, "See through the cloth");
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("K", "cleared patches"), ("O", "obstacles"), ("W", "edges"), ("T", "see through")]
    }

    fn press(&mut self, key: Key) {
        self.switches.patches ^= key == Key::Char('k');
        self.switches.obstacles ^= key == Key::Char('o');
        self.switches.edges ^= key == Key::Char('w');
        self.switches.see_through ^= key == Key::Char('t');
    }

    fn moments(&self) -> usize {
        if self.only.is_some() { 1 } else { self.frames.count() }
    }

    fn seek(&mut self, moment: usize) {
        self.moment = moment;
    }
}
