//! What the viewer draws, judged by its pixels.

use std::path::Path;

use osculate::cloth::{Frame, Sequence};
use osculate::nalgebra::Isometry3;
use osculate::{Mesh, Point, Sphere, SphereTree, Vector, shapes};
use osculate_viewer::{
    Background, Color, Item, RefitView, RgbImage, Scene, Shape, Size, SphereTreeStyle, SphereTreeView, View,
    ViewOptions, picture, show,
};

fn options() -> ViewOptions {
    ViewOptions { size: Size::new(160, 120).unwrap(), no_panel: true, ..ViewOptions::default() }
}

fn packed(mesh: Mesh, spheres: &[Sphere]) -> SphereTreeView {
    let trees =
        SphereTree::flat(spheres.to_vec()).map(|tree| ("spheres".to_owned(), tree)).into_iter().collect();
    SphereTreeView::new("mesh".into(), mesh, trees, SphereTreeStyle::default())
}

/// The unit ball in a sphere of `radius` that is off center by `shift`.
fn ball_in(radius: f64, shift: f64) -> SphereTreeView {
    packed(shapes::sphere(1.0, 3).unwrap(), &[Sphere::new(Point::new(shift, 0.0, 0.0), radius)])
}

fn share(image: &RgbImage, test: impl Fn([i32; 3]) -> bool) -> f64 {
    image.pixels().filter(|pixel| test(pixel.0.map(i32::from))).count() as f64 / image.pixels().len() as f64
}

fn is_red([r, g, b]: [i32; 3]) -> bool {
    r > g + 80 && r > b + 80
}

/// The mean difference of a color component.
fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

fn read(path: &Path) -> RgbImage {
    image::open(path).unwrap().into_rgb8()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_sphere_is_round_smooth_translucent_and_framed() {
    let image = picture(&mut ball_in(2.0, 0.0), &options()).unwrap();
    assert_eq!(image.dimensions(), (160, 120));
    let disc = std::f64::consts::PI * (0.94 * 60.0_f64).powi(2) / (160.0 * 120.0);
    let inked = share(&image, |pixel| pixel != [255; 3]);
    assert!((1.0..1.04).contains(&(inked / disc)), "{inked} against {disc}");
    assert!(share(&image, |pixel| (225..255).contains(&pixel[0])) > 0.002, "the silhouette is jagged");
    let (over_mesh, beside_mesh) = (image[(80, 60)], image[(120, 60)]);
    assert!(beside_mesh[2] > beside_mesh[0] + 30 && beside_mesh[2] > over_mesh[2] + 20);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn only_uncovered_surface_is_red() {
    assert_eq!(share(&picture(&mut ball_in(1.01, 0.0), &options()).unwrap(), is_red), 0.0);
    let image = picture(&mut ball_in(1.4, 1.0), &options()).unwrap();
    assert!(share(&image, is_red) > 0.05);
    assert!(image.enumerate_pixels().all(|(x, _, pixel)| x < 80 || !is_red(pixel.0.map(i32::from))));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn size_and_place_do_not_matter() {
    let knot = shapes::builtin("knot").unwrap();
    let [plain, tiny, huge] = [(1.0, 0.0), (1e-6, 1e3), (1e20, -1e28)].map(|(scale, shift)| {
        let place = |p: &Point| p * scale + Vector::repeat(shift);
        let mesh = Mesh::new(knot.vertices().iter().map(place).collect(), knot.faces().to_vec()).unwrap();
        picture(&mut packed(mesh, &[Sphere::new(place(&Point::origin()), 1.5 * scale)]), &options()).unwrap()
    });
    assert!(share(&plain, |pixel| pixel != [255; 3]) > 0.3);
    assert!(difference(&plain, &tiny) < 0.1 && difference(&plain, &huge) < 0.1);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_cut_takes_away_the_near_side() {
    let inked = |cut: &str| {
        let options = ViewOptions { cut: Some(cut.parse().unwrap()), ..options() };
        share(&picture(&mut ball_in(1.2, 0.0), &options).unwrap(), |pixel| pixel != [255; 3])
    };
    let (whole, half, sliver) = (inked("x=1"), inked("x"), inked("x=0.05"));
    assert!(whole > 1.2 * half && half > 3.0 * sliver && sliver > 0.0, "{whole} {half} {sliver}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_panel_stands_beside_the_scene() {
    let dark = |width, no_panel| ViewOptions {
        size: Size::new(width, 300).unwrap(),
        background: Background::Dark,
        no_panel,
        ..options()
    };
    let both = picture(&mut ball_in(1.2, 0.0), &dark(500, false)).unwrap();
    let part = |x, width| image::imageops::crop_imm(&both, x, 0, width, 300).to_image();
    assert!(share(&part(0, 300), |[r, ..]| r > 150) > 0.01, "there is no text");
    assert!(difference(&part(300, 200), &picture(&mut ball_in(1.2, 0.0), &dark(200, true)).unwrap()) < 0.5);
    assert!(both[(499, 0)].0.iter().all(|&c| c < 40));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_saved_camera_repeats_a_turntable_frame() {
    let folder = tempfile::tempdir().unwrap();
    let [frames, camera, shot] = ["frames", "camera.json", "shot.png"].map(|name| folder.path().join(name));
    let mut view = packed(shapes::builtin("figure").unwrap(), &[]);
    let record = ViewOptions {
        record: Some(frames.clone()),
        frames: Some(3),
        save_camera: Some(camera.clone()),
        ..options()
    };
    assert_eq!(show(&mut view, &record, &[]).unwrap(), [frames.clone(), camera.clone()]);
    show(&mut view, &ViewOptions { camera: Some(camera), screenshot: Some(shot.clone()), ..options() }, &[])
        .unwrap();
    assert_eq!(frames.read_dir().unwrap().count(), 3);
    assert_eq!(difference(&read(&shot), &read(&frames.join("frame-00000.png"))), 0.0);
    assert!(difference(&read(&shot), &read(&frames.join("frame-00001.png"))) > 1.0);
}

/// A red dot that runs along a gray line.
struct Bead(usize);

impl View for Bead {
    fn title(&self) -> String {
        "bead".into()
    }

    fn scene(&mut self) -> Scene {
        let wire = Shape::lines(&[([Point::origin(), Point::new(2.0, 0.0, 0.0)], Color::GRAY)]);
        let dot = Item::new(&Shape::points(&[(Point::origin(), Color::RED)]));
        vec![
            Item::new(&wire),
            Item { stroke: 8.0, decal: true, pose: Isometry3::translation(self.0 as f64, 0.0, 0.0), ..dot },
        ]
    }

    fn moments(&self) -> usize {
        3
    }

    fn seek(&mut self, moment: usize) {
        self.0 = moment;
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_recording_follows_the_motion() {
    let folder = tempfile::tempdir().unwrap();
    show(&mut Bead(0), &ViewOptions { record: Some(folder.path().into()), ..options() }, &[]).unwrap();
    let places = [0, 1, 2].map(|frame| {
        let image = read(&folder.path().join(format!("frame-0000{frame}.png")));
        assert!(share(&image, |[r, _, b]| r < 200 && b > r) > 0.005, "there is no line");
        let red = image.enumerate_pixels().filter(|(.., pixel)| is_red(pixel.0.map(i32::from)));
        let columns: Vec<_> = red.map(|(x, ..)| x).collect();
        assert!((35..70).contains(&columns.len()), "a dot of {} pixels", columns.len());
        columns[0]
    });
    assert!(places[0] < 15 && (65..90).contains(&places[1]) && places[2] > 145, "{places:?}");
}

#[test]
fn bad_files_are_refused_before_anything_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| Some(folder.path().join(name));
    let input = folder.path().join("frame-00001.png");
    std::fs::write(&input, "an input").unwrap();
    for (options, words) in [
        (ViewOptions { screenshot: path("./frame-00001.png"), ..options() }, "input"),
        (
            ViewOptions { save_camera: path("frame-00001.png"), screenshot: path("a.png"), ..options() },
            "input",
        ),
        (ViewOptions { record: path(""), ..options() }, "input"),
        (ViewOptions { record: path(""), frames: Some(1), ..options() }, "longer recording"),
        (ViewOptions { screenshot: path("a.jpg"), ..options() }, ".png"),
        (ViewOptions { screenshot: path("missing/a.png"), ..options() }, "does not exist"),
        (ViewOptions { screenshot: path("a.png"), save_camera: path("a.png"), ..options() }, "both"),
        (ViewOptions { screenshot: path("a.png"), camera: Some(input.clone()), ..options() }, "line 1"),
    ] {
        let message = show(&mut Bead(0), &options, &[&input]).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(std::fs::read(&input).unwrap(), b"an input");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn panes_share_the_camera_and_colors_follow_protrusion() {
    let tree = |radius| SphereTree::flat(vec![Sphere::new(Point::origin(), radius)]).unwrap();
    let trees = [1.01, 2.0, 1.01].map(|radius| (String::new(), tree(radius))).into();
    let style = SphereTreeStyle { color: osculate_viewer::Coloring::Protrusion, ..Default::default() };
    let mut view = SphereTreeView::new("ball".into(), shapes::sphere(1.0, 3).unwrap(), trees, style);
    let size = Size::new(240, 80).unwrap();
    let image = picture(&mut view, &ViewOptions { size, no_color_bar: true, ..options() }).unwrap();
    let with_bar =
        picture(&mut view, &ViewOptions { size: Size::new(240, 144).unwrap(), ..options() }).unwrap();
    let ([cold, _, low], [warm, _, high]) = (with_bar[(25, 112)].0, with_bar[(215, 112)].0);
    assert!(cold < 100 && low > 150 && warm > 200 && high < 100, "the bar does not run from blue to orange");
    let [small, large, again] =
        [0, 80, 160].map(|x| image::imageops::crop_imm(&image, x, 0, 80, 80).to_image());
    assert!(difference(&small, &again) < 0.05);
    let (blue, yellow) = (share(&small, |[r, _, b]| b > r + 30), share(&large, |[r, _, b]| r > b + 30));
    assert!((3.5..4.5).contains(&(yellow / blue)), "{yellow} against {blue}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_refit_shows_each_frame_under_its_own_spheres() {
    let read = |index: usize| {
        Ok(Frame { name: index.to_string(), cloth: shapes::sphere(1.0, 2)?, obstacles: Vec::new() })
    };
    let trees =
        [1.1, 2.0].map(|radius| SphereTree::flat(vec![Sphere::new(Point::origin(), radius)]).unwrap());
    let mut view = RefitView::new(Sequence::new(2, read), trees.to_vec());
    let folder = tempfile::tempdir().unwrap();
    show(&mut view, &ViewOptions { record: Some(folder.path().into()), ..options() }, &[]).unwrap();
    let [first, second] = [0, 1]
        .map(|frame| image::open(folder.path().join(format!("frame-0000{frame}.png"))).unwrap().into_rgb8());
    assert!(view.moments() == 2 && difference(&first, &second) > 1.0);
    assert!(view.set_level(1).is_err());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_transparent_picture_over_white_is_the_white_one() {
    let folder = tempfile::tempdir().unwrap();
    let screenshot = folder.path().join("a.png");
    let clear = ViewOptions {
        background: Background::Transparent,
        screenshot: Some(screenshot.clone()),
        ..options()
    };
    show(&mut ball_in(2.0, 0.0), &clear, &[]).unwrap();
    let image = image::open(screenshot).unwrap().into_rgba8();
    let [corner, shell, mesh] = [0, 120, 80].map(|x| image[(x, 60)][3]);
    assert!(corner == 0 && (40..200).contains(&shell) && mesh == 255, "{corner} {shell} {mesh}");
    let over_white = RgbImage::from_fn(160, 120, |x, y| {
        let [r, g, b, a] = image[(x, y)].0.map(f64::from);
        [r, g, b].map(|part| (255.0 + (part - 255.0) * a / 255.0).round() as u8).into()
    });
    assert!(difference(&over_white, &picture(&mut ball_in(2.0, 0.0), &options()).unwrap()) < 0.5);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_cut_that_faces_the_camera_is_round() {
    let inked = |cut: &str, face_cut| {
        let options = ViewOptions { cut: Some(cut.parse().unwrap()), face_cut, ..options() };
        share(&picture(&mut ball_in(1.2, 0.0), &options).unwrap(), |pixel| pixel != [255; 3])
    };
    let whole = inked("x=1", false);
    assert!(
        inked("view", false) > 0.93 * whole
            && inked("x", true) > 0.93 * whole
            && inked("x", false) < 0.8 * whole
    );
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_comparison_draws_each_picture_once() {
    use osculate::compare::{CompareOptions, Comparison, Entry};
    use osculate::pack::Method;

    let folder = tempfile::tempdir().unwrap();
    let draw = |spheres: &[usize]| {
        let entries = vec![Entry::Method(Method::Cluster)];
        let wanted = CompareOptions { entries, spheres: spheres.to_vec(), ..Default::default() };
        let comparison = Comparison::open(&["builtin:box"], folder.path(), &wanted).unwrap();
        comparison.run().unwrap();
        let report = comparison.report();
        let pictures = osculate_viewer::report_pictures(&comparison, &report, 1, &options()).unwrap();
        report.write(folder.path(), &pictures).unwrap();
    };
    draw(&[2]);
    let picture = |name| std::fs::read(folder.path().join("pictures").join(name)).unwrap();
    assert!(
        picture("box_cluster_2.png").starts_with(b"\x89PNG")
            && picture("color-bar.png").starts_with(b"\x89PNG")
    );
    for kept in folder.path().join("drawn").read_dir().unwrap() {
        std::fs::write(kept.unwrap().path(), "kept").unwrap();
    }
    draw(&[2, 3]);
    assert!(picture("box_cluster_2.png") == b"kept" && picture("box_cluster_3.png").starts_with(b"\x89PNG"));
}
