//! Puts a robot and a scene together. The robot's part is made once, and each change of the scene reuses it.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::assembly::Assembly;
use super::form::{Form, prepare};
use super::group::{Group, Piece};
use super::skeleton::{Skeleton, WORLD};
use super::{Checker, CheckerOptions, Item};
use crate::error::ensure;
use crate::robot::joints::rest;
use crate::robot::semantics::all_pairs;
use crate::robot::{Robot, Scene, SceneObject, names};
use crate::{Error, Pose, Result};

/// The form of each of an object's shapes.
pub(super) type ObjectForms = Vec<Option<Arc<Form>>>;

#[derive(Debug)]
pub(super) struct RobotPart {
    pub link_names: Vec<String>,
    pub rest: Vec<f64>,
    /// The robot alone.
    assembly: Assembly,
}

/// The shapes of each link, in the frame of its body.
pub(super) fn link_pieces(robot: &Robot, skeleton: &Skeleton) -> Result<Vec<Vec<Piece>>> {
    let shapes =
        robot.links.iter().enumerate().flat_map(|(k, link)| link.shapes.iter().map(move |shape| (k, shape)));
    let shapes = Vec::from_iter(shapes);
    let forms = prepare(&Vec::from_iter(shapes.iter().map(|(_, (shape, _))| shape)))
        .map_err(|(index, error)| names::of_link(robot.links[shapes[index].0].name(), error))?;
    let mut pieces = vec![Vec::new(); robot.links.len()];
    for (&(link, (_, pose)), form) in shapes.iter().zip(forms) {
        pieces[link].extend(
            form.map(|form| Piece::new(Item::Link(link), form, skeleton.links[link].1.compose(pose))),
        );
    }
    Ok(pieces)
}

pub(super) fn object_forms(objects: &[SceneObject]) -> Result<Vec<ObjectForms>> {
    let shapes =
        objects.iter().flat_map(|object| object.shapes.iter().map(move |(shape, _)| (object, shape)));
    let (owners, shapes): (Vec<_>, Vec<_>) = shapes.unzip();
    let forms = prepare(&shapes).map_err(|(index, error)| of_object(owners[index], error))?;
    let mut forms = forms.into_iter();
    Ok(objects.iter().map(|object| forms.by_ref().take(object.shapes.len()).collect()).collect())
}

impl RobotPart {
    pub fn new(robot: &Robot, options: &CheckerOptions) -> Result<Self> {
        let skeleton = Skeleton::new(robot, options.moving_base);
        let mut bodies = vec![Vec::new(); skeleton.bodies.len()];
        for (link, pieces) in link_pieces(robot, &skeleton)?.into_iter().enumerate() {
            bodies[skeleton.links[link].0].extend(pieces);
        }
        let pairs = all_pairs((0..robot.links.len()).filter(|&link| !robot.links[link].shapes.is_empty()));
        let ignored = pairs.into_iter().filter(|&pair| robot.reason_to_allow(pair).is_some());
        let (ignored, groups) =
            (ignored.map(|pair| pair.map(Item::Link)), bodies.into_iter().map(Group::new));
        Ok(Self {
            link_names: robot.link_names().map(String::from).collect(),
            rest: rest(&robot.joints),
            assembly: Assembly::new(skeleton, groups.collect(), ignored.collect()),
        })
    }

    /// The body that carries `object`, and the pose in it of the frame that the object's pose is given in.
    fn mount(
        &self,
        object: &SceneObject,
        scene: &Scene,
        warnings: &mut Vec<String>,
    ) -> Result<(usize, Pose)> {
        let (skeleton, names) = (&self.assembly.skeleton, self.link_names.iter().map(String::as_str));
        if let Some(link) = &object.link {
            ensure!(object.frame.is_none(), "it has both a link and a frame: give one");
            return Ok(skeleton.links[names::find("link", link, names)?]);
        }
        let Some(frame) = &object.frame else { return Ok((WORLD, Pose::identity())) };
        let Ok(link) = names::find("link", frame, names) else {
            let warning =
                format!("the robot has no link `{frame}`, so that frame is taken as the scene's own");
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
            return Ok((WORLD, Pose::identity()));
        };
        let (body, pose) = &skeleton.links[link];
        ensure!(
            *body == skeleton.links[0].0,
            "its frame `{frame}` moves; attach it to that link, or place it in the scene"
        );
        Ok((WORLD, scene.base.compose(pose)))
    }
}

impl Checker {
    pub(super) fn assemble(robot: Arc<RobotPart>, scene: Scene, forms: Vec<ObjectForms>) -> Result<Self> {
        let Assembly { mut skeleton, mut groups, mut ignored, .. } = robot.assembly.clone();
        skeleton.place_root(&scene.base);
        let mut items: HashMap<&str, Item> =
            robot.link_names.iter().enumerate().map(|(link, name)| (&**name, Item::Link(link))).collect();
        let (mut added, mut mounts, mut warnings) = (vec![Vec::new(); groups.len()], Vec::new(), Vec::new());
        for (index, (object, forms)) in scene.objects.iter().zip(&forms).enumerate() {
            let (item, name) = (Item::Object(index), &object.name);
            ensure!(items.insert(name, item).is_none(), "a link or another object is already named `{name}`");
            let (body, frame) =
                robot.mount(object, &scene, &mut warnings).map_err(|error| of_object(object, error))?;
            let pose = frame.compose(&object.pose);
            for ((_, own), form) in object.shapes.iter().zip(forms) {
                added[body].extend(form.clone().map(|form| Piece::new(item, form, pose.compose(own))));
            }
            mounts.push((body, pose));
        }
        let unknown = allow(&scene.allowed, &items, &mut ignored);
        warnings.extend(
            unknown.map(|names| {
                format!("allowed collisions name what is neither a link nor an object: {names}")
            }),
        );
        for (group, added) in groups.iter_mut().zip(added).filter(|(_, added)| !added.is_empty()) {
            *group = Group::new(group.iter().flat_map(|group| group.pieces.clone()).chain(added).collect());
        }
        let pieces = groups.iter().flatten().flat_map(|group| &group.pieces);
        let soups =
            HashSet::<_>::from_iter(pieces.filter(|piece| piece.form.is_soup()).map(|piece| piece.item));
        let soups = items.iter().filter(|(_, item)| soups.contains(*item)).map(|(name, _)| *name);
        warnings.extend(names::listed(BTreeSet::from_iter(soups).into_iter()).map(|names| {
            format!(
                "only the faces count, and not what is wholly inside, for these soups of triangles: {names}"
            )
        }));
        drop(items);
        Ok(Self { assembly: Assembly::new(skeleton, groups, ignored), robot, scene, forms, mounts, warnings })
    }
}

/// Adds the `allowed` pairs to those that are `ignored`, and lists the names that it does not know.
fn allow(
    allowed: &[[String; 2]],
    items: &HashMap<&str, Item>,
    ignored: &mut HashSet<[Item; 2]>,
) -> Option<String> {
    let mut unknown = BTreeSet::new();
    for pair in allowed {
        let [first, second] = pair.each_ref().map(|name| match items.get(name.as_str()) {
            Some(item) => vec![*item],
            None if name == "*" => items.values().copied().collect(),
            None => {
                unknown.insert(name.as_str());
                Vec::new()
            }
        });
        ignored.extend(first.iter().flat_map(|&a| second.iter().map(move |&b| [a.min(b), a.max(b)])));
    }
    names::listed(unknown.into_iter())
}

fn of_object(object: &SceneObject, error: Error) -> Error {
    Error::Invalid(format!("object `{}`: {error}", object.name))
}
