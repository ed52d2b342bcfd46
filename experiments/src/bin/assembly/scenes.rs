//! A peg over its hole, a chain of rings, and meshes over a tray. Y is up, and the floor is at 0.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::{Mesh, Point, Pose, Vector, shapes};
use osculate_experiments::Result;
use osculate_experiments::placing::any_turn;
use rand::{Rng, RngExt};
use serde::Serialize;

use crate::solver::{Body, World};

const RINGS: u32 = 6;
const TRAY_RIM: f64 = 0.7;

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Scene {
    Peg,
    Chain,
    Pile,
}

impl Scene {
    /// The pile has one body for each of the `meshes`, which have a diagonal of 1.
    pub fn world(self, meshes: &[&Mesh], rng: &mut impl Rng) -> Result<World> {
        let floor = Body::fixed(shapes::cuboid(Vector::new(4.0, 0.2, 4.0))?, Pose::new(&[0.0, -0.1, 0.0])?);
        let bodies = match self {
            Self::Peg => peg(rng)?,
            Self::Chain => chain()?,
            Self::Pile => pile(meshes, rng)?,
        };
        Ok(World { bodies: [vec![floor], bodies].concat(), joints: Vec::new() })
    }

    /// Whether the peg is in its hole, the chain still hangs, or the pile is in its tray, by the height of the
    /// lowest centroid.
    pub fn has_succeeded(self, lowest: f64) -> bool {
        match self {
            Self::Peg => lowest < 0.55,
            Self::Chain => lowest > 0.5,
            Self::Pile => (0.0..TRAY_RIM).contains(&lowest),
        }
    }
}

/// The same bodies, each as its convex hull.
pub fn on_hulls(mut world: World) -> Result<World> {
    for body in &mut world.bodies {
        let points = Vec::from_iter(body.mesh.vertices().iter().map(|&vertex| vertex.into()));
        let (vertices, faces) = parry3d_f64::transformation::try_convex_hull(&points)?;
        body.mesh = Arc::new(Mesh::new(vertices.into_iter().map(Point::from).collect(), faces)?);
    }
    Ok(world)
}

/// The peg has 0.01 of play all round. It starts tilted and off the axis, and the chamfers guide it in.
fn peg(rng: &mut impl Rng) -> Result<Vec<Body>> {
    let block = turned(&[[0.25, 0.0], [0.7, 0.0], [0.7, 0.7], [0.32, 0.7], [0.25, 0.6], [0.25, 0.0]])?;
    let peg = turned(&[[0.0, 0.0], [0.2, 0.0], [0.24, 0.06], [0.24, 1.0], [0.0, 1.0]])?;
    let around = UnitQuaternion::new(Vector::y() * rng.random_range(0.0..TAU));
    let pose = around * Isometry3::new(Vector::new(0.03, 1.4, 0.0), Vector::new(0.08, 0.0, 0.0));
    Ok(vec![Body::fixed(block, Pose::identity()), Body::free(&peg, pose.try_into()?)?])
}

/// The first ring is fixed. The rest start on a slant, and swing down.
fn chain() -> Result<Vec<Body>> {
    let (ring, slant) =
        (shapes::torus(0.2, 0.045, 24, 10)?, Isometry3::new(Vector::y() * 2.4, Vector::z() * -0.9));
    let link = |index: u32| {
        let own =
            Isometry3::new(Vector::x() * 0.29 * f64::from(index), Vector::x() * FRAC_PI_2 * f64::from(index));
        let pose = (slant * own).try_into()?;
        if index == 0 { Ok(Body::fixed(ring.clone(), pose)) } else { Body::free(&ring, pose) }
    };
    (0..RINGS).map(link).collect()
}

/// The meshes start in layers of three, too far apart to overlap.
fn pile(meshes: &[&Mesh], rng: &mut impl Rng) -> Result<Vec<Body>> {
    let tray =
        turned(&[[0.0, 0.0], [0.7, 0.0], [1.4, TRAY_RIM], [1.3, TRAY_RIM], [0.65, 0.08], [0.0, 0.08]])?;
    let mut bodies = vec![Body::fixed(tray, Pose::identity())];
    for (index, mesh) in meshes.iter().enumerate() {
        let (layer, (sin, cos)) = ((index / 3) as f64, (TAU * index as f64 / 3.0).sin_cos());
        let place = Vector::new(0.6 * cos, 1.25 + 1.05 * layer, 0.6 * sin);
        let pose = Pose::try_from(Isometry3::from_parts(place.into(), any_turn(rng)))?;
        // The middle of its box goes there, and not its centroid.
        let mut body = Body::free(mesh, pose)?;
        body.pose = pose.translated(&(pose.rotation() * -body.mesh.bounds().center().coords))?;
        bodies.push(body);
    }
    Ok(bodies)
}

/// A solid of revolution about Y. Its outline, of radii and heights, closes or ends on the axis.
fn turned(outline: &[[f64; 2]]) -> Result<Mesh> {
    const SIDES: u32 = 48;
    let on_circle = |&[radius, height]: &[f64; 2]| {
        let angles = (0..SIDES).map(|side| (TAU * f64::from(side) / f64::from(SIDES)).sin_cos());
        angles.map(move |(sin, cos)| Point::new(radius * sin, height, radius * cos))
    };
    let mut faces = Vec::new();
    for (ends, ring) in outline.windows(2).zip(0..) {
        for side in 0..SIDES {
            let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
            faces.extend((ends[0][0] > 0.0).then_some([a, b, b + SIDES]));
            faces.extend((ends[1][0] > 0.0).then_some([a, b + SIDES, a + SIDES]));
        }
    }
    Ok(Mesh::new(outline.iter().flat_map(on_circle).collect(), faces)?)
}
