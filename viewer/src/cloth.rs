//! The frames of a cloth, with its cleared patches and its crossings.

use kiss3d::egui::Ui;
use osculate::cloth::{CheckOptions, Cloth, Crossings, Positions};
use osculate::formats::ensure_same_faces;
use osculate::{Mesh, Result};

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

/// A cloth and its obstacles at one moment.
#[derive(Clone, Debug)]
pub struct ClothFrame {
    /// What the panel calls it.
    pub name: String,
    /// The cloth.
    pub cloth: Mesh,
    /// The obstacles.
    pub obstacles: Vec<Mesh>,
}

impl ClothFrame {
    pub(crate) fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        std::iter::once(&self.cloth).chain(&self.obstacles)
    }
}

/// Steps through frames, which it reads and checks as they are shown.
pub struct ClothView<'a> {
    title: String,
    frames: usize,
    read: Box<dyn Fn(usize) -> Result<ClothFrame> + Send + 'a>,
    moment: usize,
    /// The frame that was read last, and the hierarchy to refit.
    last: Option<(ClothFrame, Cloth)>,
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
    /// `read` gives each of the `frames` by its index.
    pub fn new(title: String, frames: usize, read: impl Fn(usize) -> Result<ClothFrame> + Send + 'a) -> Self {
        let switches = Switches { patches: true, obstacles: true, edges: false, see_through: false };
        Self { title, frames, read: Box::new(read), moment: 0, last: None, shown: None, switches }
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
        let frame = (self.read)(self.moment)?;
        let fits = |last: &ClothFrame| {
            last.meshes().zip(frame.meshes()).all(|(a, b)| ensure_same_faces(a, b).is_ok())
        };
        let kept = self.last.take().filter(|last| fits(&last.0));
        let mut cloth = kept.map_or_else(|| Cloth::new(&frame.cloth, &frame.obstacles), |last| Ok(last.1))?;
        let at = Positions {
            cloth: frame.cloth.vertices(),
            obstacles: frame.obstacles.iter().map(Mesh::vertices).collect(),
        };
        let (crossings, patches) =
            (cloth.check(at.clone(), &CheckOptions::default())?, cloth.cleared_patches(at)?);
        let drawn = (self.items(&frame, &crossings, &patches), notes(&frame, &crossings, &patches));
        self.last = Some((frame, cloth));
        Ok(drawn)
    }

    fn items(&self, frame: &ClothFrame, crossings: &Crossings, patches: &[Option<u32>]) -> Scene {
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

fn notes(frame: &ClothFrame, crossings: &Crossings, patches: &[Option<u32>]) -> Vec<String> {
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
    notes.push(format!("Curves (yellow): {}", crossings.all_curves().count()));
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
        self.frames
    }

    fn seek(&mut self, moment: usize) {
        self.moment = moment;
    }
}
