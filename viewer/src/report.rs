//! Pictures of packings for a comparison's report. Each is kept in the comparison's folder, and drawn only once.

use std::path::PathBuf;
use std::{fs, iter};

use osculate::compare::{Comparison, Pictures, Report, Row};
use osculate::formats::write_atomic;
use osculate::presentation::quantity::PROTRUSION;
use osculate::{Mesh, Sphere};
use xxhash_rust::xxh3::xxh3_64;

use crate::camera::Camera;
use crate::controls::Controls;
use crate::display::Display;
use crate::run::on_new_thread;
use crate::sphere_tree::{Fit, protrusion};
use crate::{
    Color, ColorBar, Coloring, Item, Result, Scene, Shape, Size, SphereTreeStyle, View, ViewOptions, files,
};

/// At 300 dots to the inch, three fill the width of a page.
const SIZE: Size = Size { width: 660, height: 550 };
const COLOR_BAR_SIZE: Size = Size { width: 2200, height: 130 };
/// The camera stands back from the mesh by powers of this factor, so that one more method seldom moves it.
const ZOOM_STEP: f64 = 1.15;

/// Draws each method's packing at each budget and effort, by its first seed that succeeded, for the first `meshes`
/// meshes that have any. Of `options` it takes the up axis, the background and the progress.
pub fn report_pictures(
    comparison: &Comparison,
    report: &Report,
    meshes: usize,
    options: &ViewOptions,
) -> Result<Pictures> {
    let mut rows: Vec<&Row> = report.rows.iter().filter(|row| row.error.is_none()).collect();
    rows.dedup_by(|a, b| {
        (&a.mesh, a.budget, &a.method, a.effort) == (&b.mesh, b.budget, &b.method, b.effort)
    });
    let all: Vec<&[&Row]> = rows.chunk_by(|a, b| a.mesh == b.mesh).collect();
    let shown = &all[..meshes.min(all.len())];
    if shown.is_empty() {
        return Ok(Pictures::default());
    }
    let limit =
        if shown.len() < all.len() { format!("The first {meshes} are drawn. ") } else { String::new() };
    let bar = protrusion::color_bar();
    let mut pictures = Pictures {
        caption: format!(
            "{limit}Pictures of one mesh and budget share a camera. Uncovered surface is red. A sphere's colour is \
             its {}:",
            PROTRUSION.title()
        ),
        legend: bar.stops.iter().map(|(label, Color(r, g, b))| (label.clone(), [*r, *g, *b])).collect(),
        ..Pictures::default()
    };
    let options = ViewOptions { no_panel: true, cut: None, ..options.clone() };
    let album = || Album { folder: comparison.folder().join("drawn"), options: &options, display: None };
    files::create_folder(&album().folder)?;
    on_new_thread(|| -> Result<()> {
        let (mut album, total) = (album(), shown.iter().map(|rows| rows.len()).sum());
        for rows in shown {
            let mesh = comparison.mesh(rows[0])?;
            for rows in rows.chunk_by(|a, b| a.budget == b.budget) {
                let packings =
                    rows.iter().map(|row| comparison.packing(row)).collect::<osculate::Result<Vec<_>>>()?;
                let camera = camera(&mesh, packings.iter().flatten().copied(), &options);
                for (row, spheres) in rows.iter().zip(&packings) {
                    options.progress.report("drawing", pictures.png.len(), total)?;
                    let png = album.png(&row.key, SIZE, camera, || Plate(scene(&mesh, spheres), None))?;
                    pictures.png.insert(row.key.clone(), png);
                }
            }
        }
        Ok(())
    })?;
    let camera = Camera::new(Default::default());
    pictures.color_bar = on_new_thread(|| {
        album().png("color-bar", COLOR_BAR_SIZE, camera, || Plate(Scene::new(), Some(bar)))
    })?;
    Ok(pictures)
}

/// The pictures that have been drawn, and what draws more.
struct Album<'a> {
    folder: PathBuf,
    options: &'a ViewOptions,
    /// Opened for the first picture that is missing, at that one's size.
    display: Option<Display>,
}

impl Album<'_> {
    /// The picture of `plate`, which `key` stands for.
    fn png(
        &mut self,
        key: &str,
        size: Size,
        camera: Camera,
        plate: impl FnOnce() -> Plate,
    ) -> Result<Vec<u8>> {
        let look = format!("{} {size} {camera:?} {:?}", env!("CARGO_PKG_VERSION"), self.options.background);
        let path = self.folder.join(format!("{key}-{:016x}.png", xxh3_64(look.as_bytes())));
        if let Ok(png) = fs::read(&path) {
            return Ok(png);
        }
        let display = match &mut self.display {
            Some(display) => display,
            closed => closed.insert(Display::open("Osculate", size, false)?),
        };
        let (mut plate, mut png) = (plate(), Vec::new());
        let picture = display.picture(&mut Controls::new(self.options, camera, &plate.0), &mut plate);
        files::encode_png(&mut png, &picture).map_err(|error| crate::Error::Graphics(error.to_string()))?;
        write_atomic(path, |out| out.write_all(&png))?;
        Ok(png)
    }
}

/// A scene or a colour bar, alone.
struct Plate(Scene, Option<ColorBar>);

impl View for Plate {
    fn title(&self) -> String {
        String::new()
    }

    fn scene(&mut self) -> Scene {
        self.0.clone()
    }

    fn color_bar(&self) -> Option<ColorBar> {
        self.1.clone()
    }
}

/// Looks at the mesh, from the first distance at which the `spheres` are in the picture too.
fn camera(mesh: &Mesh, spheres: impl Iterator<Item = Sphere>, options: &ViewOptions) -> Camera {
    let aspect = f64::from(SIZE.width) / f64::from(SIZE.height);
    let corners =
        mesh.faces().iter().flatten().map(|&vertex| Sphere::new(mesh.vertices()[vertex as usize], 0.0));
    let mut camera = Camera::new(options.up.unwrap_or_default());
    camera.frame(corners, mesh.bounds().center(), aspect);
    let needed = camera.distance_to_hold(spheres, aspect);
    let mut distances = iter::successors(Some(camera.distance), |distance| Some(distance * ZOOM_STEP));
    Camera { distance: distances.find(|&distance| distance >= needed).unwrap_or(needed), ..camera }
}

fn scene(mesh: &Mesh, spheres: &[Sphere]) -> Scene {
    let colored: Vec<_> = spheres.iter().copied().zip(protrusion::colors(mesh, spheres)).collect();
    let opacity = SphereTreeStyle { color: Coloring::Protrusion, ..Default::default() }.shown_opacity();
    Fit::new(mesh, spheres).scene(
        Item::new(&Shape::mesh(mesh, Color::CLAY)),
        &Shape::spheres(&colored),
        opacity,
    )
}
