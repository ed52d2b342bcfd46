//! The orbits, and faint copies of the two bodies where they will next touch.

use osculate::motion::Frame;
use osculate::world;
use osculate_experiments::Result;
use osculate_viewer::{Color, Item, Live, Pace, Scene, Shape, Simulation};

use crate::scene::Orrery;

const STEP: f64 = 0.01;
/// Each pair is known at least this far ahead.
const AHEAD: f64 = 20.0;

#[derive(Clone)]
struct Outlook {
    pair: [usize; 2],
    contact: Option<f64>,
    /// When to look again.
    expires: f64,
}

#[derive(Clone)]
pub struct Sky<'a> {
    orrery: &'a Orrery,
    time: f64,
    /// The soonest first.
    outlooks: Vec<Outlook>,
    scene: Scene,
    orbits: Vec<Shape>,
}

pub fn new(orrery: &Orrery) -> Result<Live<Sky<'_>>> {
    let line = |ends: &[_]| ([ends[0], ends[1]], Color::GRAY);
    let orbits =
        orrery.orbs.iter().map(|orb| Shape::lines(&orb.path.1.windows(2).map(line).collect::<Vec<_>>()));
    let outlooks = orrery.pairs().map(|pair| Outlook { pair, contact: None, expires: 0.0 }).collect();
    let mut sky = Sky { orrery, time: 0.0, outlooks, scene: Scene::new(), orbits: orbits.collect() };
    sky.look()?;
    Ok(Live::new(sky))
}

impl Sky<'_> {
    fn contacts(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        self.outlooks.iter().filter_map(|outlook| Some((outlook.pair, outlook.contact?)))
    }

    fn look(&mut self) -> Result {
        let (orrery, now) = (self.orrery, self.time);
        for outlook in self.outlooks.iter_mut().filter(|outlook| outlook.expires <= now) {
            outlook.contact = orrery.next_contact(outlook.pair, now..=now + 2.0 * AHEAD)?;
            outlook.expires = outlook.contact.unwrap_or(now + AHEAD);
        }
        self.outlooks.sort_by(|a, b| a.expires.total_cmp(&b.expires));
        let mut scene = Scene::new();
        for (index, (orb, shape)) in orrery.orbs.iter().zip(orrery.shapes_at(now)?).enumerate() {
            let touches = self.contacts().any(|(pair, time)| time <= now && pair.contains(&index));
            let usual = match orb.radius {
                1.0.. => Color(250, 205, 60),
                0.4.. => Color::BLUE,
                _ => Color::CLAY,
            };
            scene.extend(item(shape, if touches { Color::RED } else { usual }));
            let pose = *orrery.frames.pose_in(Frame::WORLD, orb.path.0, now)?.isometry();
            scene.push(Item { pose, stroke: 1.0, ..Item::new(&self.orbits[index]) });
        }
        if let Some((pair, time)) = self.contacts().find(|&(_, time)| time > now) {
            let shapes = orrery.shapes_at(time)?;
            let ghosts = pair.into_iter().flat_map(|index| item(shapes[index], Color::ORANGE));
            scene.extend(ghosts.map(|ghost| Item { opacity: 0.7, ..ghost }));
        }
        self.scene = scene;
        Ok(())
    }
}

fn item(shape: world::Shape<'_>, color: Color) -> Option<Item> {
    match shape {
        world::Shape::Sphere(sphere) => Some(Item::new(&Shape::spheres(&[(sphere, color)]))),
        world::Shape::Mesh(posed) => {
            Some(Item { pose: *posed.pose.isometry(), ..Item::new(&Shape::mesh(posed.mesh, color)) })
        }
        _ => None,
    }
}

impl Simulation for Sky<'_> {
    const TITLE: &'static str = "Orrery";
    const PACE: Pace = Pace::smooth(100);
    const ANGLES: Option<[f64; 2]> = Some([0.0, 0.7]);

    fn step(&mut self) -> Result {
        self.time += STEP;
        self.look()
    }

    fn scene(&self) -> Scene {
        self.scene.clone()
    }

    fn notes(&self) -> Vec<String> {
        let coming = self.contacts().take(6).map(|(pair, time)| {
            let [a, b] = pair.map(|index| self.orrery.orbs[index].name);
            if time > self.time { format!("{time:.3}: {a}, {b}") } else { format!("Now: {a}, {b}") }
        });
        let heading = format!("Time {:.2}. The next contacts, the first of them in orange:", self.time);
        [heading].into_iter().chain(coming).collect()
    }
}
