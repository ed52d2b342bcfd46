//! Random robots in random scenes, with kinematics and distances of their own that are slow and plainly right.

use std::f64::consts::TAU;
use std::sync::Arc;

use osculate::formats::write_mesh;
use osculate::nalgebra::{Isometry3, UnitQuaternion};
use osculate::proximity::distance;
use osculate::robot::{Checker, CheckerOptions, CollisionShape, Item, Robot, Scene, SceneObject};
use osculate::{Mesh, Point, Pose, Vector, shapes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{Folder, joint};

/// How far the twin's cylinders and the checker's may be from each other.
pub const FACETS: f64 = 1e-5;

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// Within ±1 on each axis.
    pub fn vector(&mut self) -> Vector {
        Vector::from_fn(|_, _| self.between(-1.0, 1.0))
    }

    pub fn placement(&mut self, reach: f64) -> Isometry3<f64> {
        Isometry3::new(self.vector() * reach, self.vector() * 3.0)
    }

    /// Of kinds 0 to 4 for a link, and also a cloud for an object.
    fn shape(&mut self, kinds: usize) -> CollisionShape {
        let (radius, length) = (self.between(0.002, 0.06), self.between(0.01, 0.3));
        match self.below(kinds) {
            0 => CollisionShape::Box { size: Vector::new(radius, length, self.between(0.001, 0.2)) },
            1 => CollisionShape::Sphere { radius },
            2 => CollisionShape::Cylinder { radius, length },
            3 => CollisionShape::Capsule { radius, length },
            4 => CollisionShape::Mesh(shapes::torus(0.04 + radius, 0.02, 10, 5).unwrap().into()),
            _ => CollisionShape::Points {
                points: (0..12).map(|_| (self.vector() * 0.2).into()).collect(),
                radius: radius / 4.0,
            },
        }
    }
}

/// A mesh with a radius around it, which a link carries or which stands in the scene.
pub struct Solid {
    pub item: Item,
    pub link: Option<usize>,
    pub offset: Isometry3<f64>,
    pub mesh: Arc<Mesh>,
    pub radius: f64,
}

fn solids(item: Item, link: Option<usize>, shape: &CollisionShape, offset: Isometry3<f64>) -> Vec<Solid> {
    let solid = |mesh: Mesh, radius| Solid { item, link, offset, mesh: mesh.into(), radius };
    let segment = |from, to| Mesh::new(vec![from, to], vec![[0, 1, 1]]).unwrap();
    let on_axis = |z| Point::new(0.0, 0.0, z);
    match *shape {
        CollisionShape::Sphere { radius } => vec![solid(segment(on_axis(0.0), on_axis(0.0)), radius)],
        CollisionShape::Capsule { radius, length } => {
            vec![solid(segment(on_axis(-length / 2.0), on_axis(length / 2.0)), radius)]
        }
        CollisionShape::Cylinder { radius, length } => vec![solid(inscribed_prism(radius, length), 0.0)],
        CollisionShape::Points { ref points, radius } => {
            points.iter().map(|&point| solid(segment(point, point), radius)).collect()
        }
        _ => vec![solid(shape.mesh().unwrap(), 0.0)],
    }
}

fn inscribed_prism(radius: f64, length: f64) -> Mesh {
    const SIDES: u32 = 256;
    let rim = (0..2 * SIDES).map(|k| {
        let (sine, cosine) = (TAU * f64::from(k / 2) / f64::from(SIDES)).sin_cos();
        Point::new(radius * cosine, radius * sine, length * (f64::from(k % 2) - 0.5))
    });
    let middles = [-0.5, 0.5].map(|end| Point::new(0.0, 0.0, end * length));
    let faces = (0..SIDES).flat_map(|side| {
        let (a, b) = (2 * side, 2 * ((side + 1) % SIDES));
        [[a, b, b + 1], [a, b + 1, a + 1], [b, a, 2 * SIDES], [a + 1, b + 1, 2 * SIDES + 1]]
    });
    Mesh::new(rim.chain(middles).collect(), faces.collect()).unwrap()
}

#[derive(Clone, Copy)]
enum Drive {
    Fixed,
    Base,
    Joint { axis: Vector, slides: bool, coordinate: usize, multiplier: f64, offset: f64 },
}

struct Link {
    parent: Option<usize>,
    origin: Isometry3<f64>,
    drive: Drive,
    /// The link that starts its rigid body.
    body: usize,
}

pub struct Twin {
    links: Vec<Link>,
    pub solids: Vec<Solid>,
    pub robot: Robot,
    pub scene: Scene,
    pub has_base: bool,
    /// It holds `robot.urdf`.
    pub folder: Folder,
}

fn origin_tag(origin: &Isometry3<f64>) -> String {
    let (t, (roll, pitch, yaw)) = (origin.translation, origin.rotation.euler_angles());
    format!(r#"<origin xyz="{} {} {}" rpy="{roll} {pitch} {yaw}"/>"#, t.x, t.y, t.z)
}

fn geometry_tag(shape: &CollisionShape, folder: &Folder, file: &str) -> String {
    match shape {
        CollisionShape::Box { size } => format!(r#"<box size="{} {} {}"/>"#, size.x, size.y, size.z),
        CollisionShape::Sphere { radius } => format!(r#"<sphere radius="{radius}"/>"#),
        CollisionShape::Cylinder { radius, length } => {
            format!(r#"<cylinder radius="{radius}" length="{length}"/>"#)
        }
        CollisionShape::Capsule { radius, length } => {
            format!(r#"<capsule radius="{radius}" length="{length}"/>"#)
        }
        _ => {
            write_mesh(folder.path(file), &shape.mesh().unwrap()).unwrap();
            format!(r#"<mesh filename="{file}"/>"#)
        }
    }
}

impl Twin {
    /// By turns the root is fixed, far from the origin, free, or carries a floating or a planar joint.
    pub fn new(seed: u64) -> Self {
        let (mut random, folder) = (Random::new(seed), Folder::new());
        let (mut links, mut all, mut urdf, mut leaders) =
            (Vec::<Link>::new(), Vec::new(), String::new(), Vec::new());
        let stand =
            if seed % 5 == 1 { Isometry3::translation(900.0, -400.0, 30.0) } else { Isometry3::identity() };
        for index in 0..7 {
            urdf += &format!(r#"<link name="l{index}">"#);
            for own in 0..1 + random.below(3) / 2 {
                let (shape, offset) = (random.shape(5), random.placement(0.08));
                let geometry = geometry_tag(&shape, &folder, &format!("{index}-{own}.obj"));
                urdf +=
                    &format!("<collision>{}<geometry>{geometry}</geometry></collision>", origin_tag(&offset));
                all.extend(solids(Item::Link(index), Some(index), &shape, offset));
            }
            urdf += "</link>";
            let Some(last) = index.checked_sub(1) else {
                let drive = if seed % 5 == 2 { Drive::Base } else { Drive::Fixed };
                links.push(Link { parent: None, origin: stand, drive, body: 0 });
                continue;
            };
            // The last link starts a branch, which keeps the links in the order in which a robot lists them.
            let (parent, origin) =
                (if index == 6 { 1 + random.below(5) } else { last }, random.placement(0.3));
            let kind = match (index, seed % 5) {
                (1, 3) => "floating",
                (1, 4) => "planar",
                _ => ["revolute", "continuous", "prismatic", "revolute", "fixed"][random.below(5)],
            };
            let (axis, slides) = (random.vector().normalize(), kind == "prismatic");
            let mut inside = origin_tag(&origin)
                + &format!(
                    r#"<axis xyz="{} {} {}"/><limit lower="-0.6" upper="0.6"/>"#,
                    axis.x, axis.y, axis.z
                );
            let drive = match kind {
                "fixed" => Drive::Fixed,
                "floating" | "planar" => Drive::Base,
                _ if !leaders.is_empty() && random.below(4) == 0 => {
                    let (coordinate, multiplier) = (random.below(leaders.len()), random.between(-1.5, 1.5));
                    let (leader, offset) = (leaders[coordinate], random.between(-0.2, 0.2));
                    inside += &format!(
                        r#"<mimic joint="to_l{leader}" multiplier="{multiplier}" offset="{offset}"/>"#
                    );
                    Drive::Joint { axis, slides, coordinate, multiplier, offset }
                }
                _ => {
                    leaders.push(index);
                    Drive::Joint { axis, slides, coordinate: leaders.len() - 1, multiplier: 1.0, offset: 0.0 }
                }
            };
            urdf += &joint(kind, &format!("l{parent}"), &format!("l{index}"), &inside);
            let body = if kind == "fixed" { links[parent].body } else { index };
            links.push(Link { parent: Some(parent), origin, drive, body });
        }
        let rule = |a: usize, b: usize| {
            let word = if are_tested(&links, [a, b]) { "enable" } else { "disable" };
            format!(r#"<{word}_collisions link1="l{a}" link2="l{b}"/>"#)
        };
        let srdf =
            String::from_iter((0..7).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| rule(a, b)));
        let robot = folder.robot_with(&urdf, &folder.srdf(&srdf)).unwrap();
        assert!(robot.links().iter().enumerate().all(|(index, link)| link.name() == format!("l{index}")));
        let mut scene = Scene::default();
        scene.base = stand.try_into().unwrap();
        for index in 0..6 {
            let (shape, link) = (random.shape(6), (index == 0).then(|| 3 + random.below(4)));
            let pose = if link.is_some() { random.placement(0.3) } else { stand * random.placement(0.7) };
            all.extend(solids(Item::Object(index), link, &shape, pose));
            let mut object = SceneObject::new(format!("o{index}"), shape, pose.try_into().unwrap());
            object.link = link.map(|link| format!("l{link}"));
            scene.objects.push(object);
        }
        Self { links, solids: all, robot, scene, has_base: seed % 5 >= 2, folder }
    }

    pub fn checker(&self) -> Checker {
        let options = CheckerOptions { moving_base: self.has_base, ..Default::default() };
        Checker::new(&self.robot, &self.scene, &options).unwrap()
    }

    pub fn random_pose(&self, random: &mut Random) -> Vec<f64> {
        let reach = |continuous| if continuous { 4.0 } else { 0.8 };
        let mut pose = Vec::from_iter(
            self.robot.joints().iter().map(|joint| random.between(-1.0, 1.0) * reach(joint.continuous)),
        );
        if self.has_base {
            pose.extend(<[f64; 7]>::from(Pose::try_from(random.placement(0.4)).unwrap()));
        }
        pose
    }

    /// Each link's frame in the scene.
    pub fn frames(&self, pose: &[f64]) -> Vec<Isometry3<f64>> {
        let mut frames: Vec<Isometry3<f64>> = Vec::new();
        for link in &self.links {
            let own = match link.drive {
                Drive::Fixed => Isometry3::identity(),
                Drive::Base => *Pose::new(&pose[pose.len() - 7..]).unwrap().isometry(),
                Drive::Joint { axis, slides, coordinate, multiplier, offset } => {
                    let step = axis * (pose[coordinate] * multiplier + offset);
                    if slides { step.into() } else { Isometry3::rotation(step) }
                }
            };
            frames
                .push(link.parent.map_or(Isometry3::identity(), |parent| frames[parent]) * link.origin * own);
        }
        frames
    }

    pub fn body(&self, link: Option<usize>) -> Option<usize> {
        link.map(|link| self.links[link].body)
    }

    /// The distance of each tested pair of solids; 0 or less if they collide.
    pub fn gaps(&self, pose: &[f64]) -> Vec<([Item; 2], f64)> {
        let (frames, mut gaps) = (self.frames(pose), Vec::new());
        let place = |solid: &Solid| solid.link.map_or(solid.offset, |link| frames[link] * solid.offset);
        let placed =
            Vec::from_iter(self.solids.iter().map(|solid| solid.mesh.at(place(solid).try_into().unwrap())));
        for (i, a) in self.solids.iter().enumerate() {
            for (j, b) in self.solids[..i].iter().enumerate() {
                let is_tested = match (a.item, b.item) {
                    (Item::Link(a), Item::Link(b)) => are_tested(&self.links, [a, b]),
                    _ => self.body(a.link) != self.body(b.link),
                };
                if is_tested {
                    gaps.push((
                        sorted([a.item, b.item]),
                        distance(placed[i], placed[j]).distance - a.radius - b.radius,
                    ));
                }
            }
        }
        gaps
    }

    pub fn gap(&self, pose: &[f64]) -> f64 {
        self.gaps(pose).into_iter().map(|(_, gap)| gap).fold(f64::INFINITY, f64::min)
    }

    pub fn gap_of(&self, items: [Item; 2], pose: &[f64]) -> f64 {
        let own = self.gaps(pose).into_iter().filter(|(pair, _)| *pair == sorted(items));
        own.map(|(_, gap)| gap).fold(f64::INFINITY, f64::min)
    }

    /// The pose at `time` on the straight path or the cubic Hermite spline through `poses`.
    pub fn along(&self, poses: &[Vec<f64>], velocities: Option<&[Vec<f64>]>, time: f64) -> Vec<f64> {
        let count = (poses.len() - 1) as f64;
        let k = ((time * count) as usize).min(poses.len() - 2);
        let (t, s) = (time * count - k as f64, 1.0 - (time * count - k as f64));
        let value = |j: usize| match velocities {
            None => poses[k][j] * s + poses[k + 1][j] * t,
            Some(velocities) => {
                let ends = poses[k][j] * s * s * (1.0 + 2.0 * t) + poses[k + 1][j] * t * t * (1.0 + 2.0 * s);
                ends + (velocities[k][j] * s - velocities[k + 1][j] * t) * s * t / count
            }
        };
        let mut pose = Vec::from_iter((0..poses[0].len()).map(value));
        if self.has_base {
            let turn = |pose: &[f64]| Pose::new(&pose[pose.len() - 7..]).unwrap().isometry().rotation;
            let turned: UnitQuaternion<f64> = turn(&poses[k]).slerp(&turn(&poses[k + 1]), t);
            pose[poses[0].len() - 4..].copy_from_slice(turned.coords.as_slice());
        }
        pose
    }
}

pub fn sorted([a, b]: [Item; 2]) -> [Item; 2] {
    [a.min(b), a.max(b)]
}

/// Links are tested unless they are on one body, or on two that a joint connects.
fn are_tested(links: &[Link], [a, b]: [usize; 2]) -> bool {
    let above = |link: usize| links[links[link].body].parent.map(|parent| links[parent].body);
    links[a].body != links[b].body && above(a) != Some(links[b].body) && above(b) != Some(links[a].body)
}
