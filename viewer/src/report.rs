//! Pictures of packings for a comparison's report.

use osculate::Mesh;
use osculate::compare::{Comparison, Pictures, Report, Row};

use crate::camera::Camera;
use crate::controls::Controls;
use crate::display::Display;
use crate::run::on_new_thread;
use crate::sphere_tree::{Fit, protrusion};
use crate::{Color, Coloring, Item, Result, Scene, Shape, Size, SphereTreeStyle, Still, ViewOptions, files};

const SIZE: Size = Size { width: 360, height: 300 };

/// Draws each method's packing at each budget, by its first seed that succeeded, for the first `meshes`
/// meshes that have any. Of `options` it takes the up axis, the background and the progress.
pub fn report_pictures(
    comparison: &Comparison,
    report: &Report,
    meshes: usize,
    options: &ViewOptions,
) -> Result<Pictures> {
    let mut rows: Vec<&Row> = report.rows.iter().filter(|row| row.error.is_none()).collect();
    rows.dedup_by(|a, b| (&a.mesh, a.budget, &a.method) == (&b.mesh, b.budget, &b.method));
    let all: Vec<&[&Row]> = rows.chunk_by(|a, b| a.mesh == b.mesh).collect();
    let shown = &all[..meshes.min(all.len())];
    if shown.is_empty() {
        return Ok(Pictures::default());
    }
    let limit =
        if shown.len() < all.len() { format!("The first {meshes} are drawn. ") } else { String::new() };
    let mut pictures = Pictures {
        caption: format!(
            "{limit}Pictures of one mesh and budget share a camera. Uncovered surface is red. \
             A sphere's colour is its protrusion, as a share of the diagonal:"
        ),
        legend: protrusion::STOPS.map(|(percent, Color(r, g, b))| (format!("{percent}%"), [r, g, b])).into(),
        ..Pictures::default()
    };
    let options = ViewOptions { no_panel: true, cut: None, ..options.clone() };
    on_new_thread(|| {
        let mut display = Display::open("Osculate", SIZE, false)?;
        for (done, rows) in shown.iter().enumerate() {
            options.progress.report("drawing", done, shown.len())?;
            let mesh = comparison.mesh(rows[0])?;
            let surface = Shape::mesh(&mesh, Color::CLAY);
            for rows in rows.chunk_by(|a, b| a.budget == b.budget) {
                let scenes = rows.iter().map(|row| scene(comparison, row, &mesh, &surface));
                let scenes: Vec<Scene> = scenes.collect::<Result<_>>()?;
                let together = scenes.concat();
                let mut controls =
                    Controls::new(&options, Camera::new(options.up.unwrap_or_default()), &together);
                controls.frame(&together, f64::from(SIZE.width) / f64::from(SIZE.height));
                for (row, scene) in rows.iter().zip(scenes) {
                    let mut view = Still { title: String::new(), notes: Vec::new(), scene };
                    let mut png = Vec::new();
                    files::encode_png(&mut png, &display.picture(&mut controls, &mut view))
                        .map_err(|error| crate::Error::Graphics(error.to_string()))?;
                    pictures.png.insert(row.key.clone(), png);
                }
            }
        }
        Ok(pictures)
    })
}

fn scene(comparison: &Comparison, row: &Row, mesh: &Mesh, surface: &Shape) -> Result<Scene> {
    let spheres = comparison.packing(row)?;
    let colored: Vec<_> = spheres.iter().copied().zip(protrusion::colors(mesh, &spheres)).collect();
    let opacity = SphereTreeStyle { color: Coloring::Protrusion, ..Default::default() }.shown_opacity();
    Ok(Fit::new(mesh, &spheres).scene(Item::new(surface), &Shape::spheres(&colored), opacity))
}
