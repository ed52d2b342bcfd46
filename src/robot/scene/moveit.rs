//! MoveIt's planning scenes in YAML, as ROS prints the message and as Robowflex writes it.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_saphyr::Spanned;

use super::messages::{self, Allowed, CollisionObject, Placement, PlanningScene, Primitive, PrimitiveKind};
use super::{Scene, SceneObject};
use crate::formats::{ReadOptions, read_mesh_with_warnings};
use crate::robot::files::text::Text;
use crate::robot::read::paths;
use crate::robot::shape::scaled;
use crate::robot::{CollisionShape, names};
use crate::{Error, Mesh, Point, Pose, Result};

pub(super) fn read(file: &Text) -> Result<Scene> {
    let message = messages::parse(file)?;
    let mut reader = Reader { file, frames: BTreeMap::new(), scene: Scene::default() };
    let PlanningScene { world, robot_state, allowed_collision_matrix, .. } = &message;
    if world.is_none() && robot_state.is_none() {
        return Err(file.fault(None, "this is no planning scene: it has no `world` or `robot_state`"));
    }
    for fixed in &message.fixed_frame_transforms {
        let pose = reader.pose(&fixed.transform, "transform")?;
        // MoveIt names the frame in the header. A file with no header has only the child's name.
        let name = [&fixed.header.frame_id, &fixed.child_frame_id].into_iter().find(|name| !name.is_empty());
        reader.frames.extend(name.map(|name| (name.trim_start_matches('/'), pose)));
    }
    if let Some(world) = world {
        if let Some(octomap) = world.octomap.as_ref().filter(|octomap| !octomap.value.octomap.is_empty()) {
            return Err(reader.fault(
                octomap,
                "octomap",
                "an octomap is not read; give its cells as a point cloud",
            ));
        }
        world.collision_objects.iter().try_for_each(|object| reader.object(object, None))?;
    }
    if let Some(state) = robot_state {
        if let Some(transform) = state.multi_dof_joint_state.transforms.first() {
            reader.scene.base = reader.pose(transform, "transforms")?;
        }
        for held in &state.attached_collision_objects {
            reader.object(&held.object, Some(&held.link_name))?;
            let pairs = held.touch_links.iter().map(|link| [held.object.value.id.clone(), link.clone()]);
            reader.scene.allowed.extend(pairs);
        }
    }
    allowed_collision_matrix.iter().try_for_each(|matrix| reader.allow(matrix))?;
    let padded = message.link_padding.iter().filter(|link| link.padding != 0.0).map(|link| &*link.link_name);
    let scaled = message.link_scale.iter().filter(|link| link.scale != 1.0).map(|link| &*link.link_name);
    reader.scene.warnings.extend(names::listed(padded.chain(scaled)).map(|links| {
        format!(
            "{}: the padding or scale of {links} is not applied; ask for a clearance",
            file.path.display()
        )
    }));
    Ok(reader.scene)
}

struct Reader<'a> {
    file: &'a Text,
    /// The fixed frames, by name.
    frames: BTreeMap<&'a str, Pose>,
    scene: Scene,
}

impl Reader<'_> {
    fn fault<T>(&self, at: &Spanned<T>, field: &str, cause: impl Display) -> Error {
        let line = usize::try_from(at.referenced.line()).ok().filter(|&line| line > 0);
        self.file.fault(line, format!("`{field}`: {cause}"))
    }

    fn pose(&self, placement: &Spanned<Placement>, field: &str) -> Result<Pose> {
        let [x, y, z] = placement.value.position.as_ref().map_or([0.0; 3], messages::Position::numbers);
        let turn = placement.value.orientation.as_ref().map_or([0.0; 4], messages::Orientation::numbers);
        // ROS leaves a quaternion at zero until it is set, and MoveIt makes any other one of length 1.
        let length = nalgebra::Vector4::from(turn).norm();
        let [i, j, k, w] = if length == 0.0 { [0.0, 0.0, 0.0, 1.0] } else { turn.map(|part| part / length) };
        Pose::new(&[x, y, z, i, j, k, w]).map_err(|error| self.fault(placement, field, error))
    }

    fn object(&mut self, at: &Spanned<CollisionObject>, link: Option<&String>) -> Result<()> {
        let (object, mut shapes) = (&at.value, Vec::new());
        if let Some(plane) = object.planes.first() {
            return Err(self.fault(plane, "planes", "a plane is not supported; use a large box"));
        }
        let poses = |field: &str, poses: &[Spanned<Placement>], count: usize| {
            if !poses.is_empty() && poses.len() != count {
                return Err(self.fault(
                    at,
                    field,
                    format!("there are {} poses for {count} shapes", poses.len()),
                ));
            }
            (0..count)
                .map(|k| poses.get(k).map_or(Ok(Pose::identity()), |pose| self.pose(pose, field)))
                .collect()
        };
        let primitive_poses: Vec<Pose> =
            poses("primitive_poses", &object.primitive_poses, object.primitives.len())?;
        let mesh_poses: Vec<Pose> = poses("mesh_poses", &object.mesh_poses, object.meshes.len())?;
        for (primitive, pose) in object.primitives.iter().zip(primitive_poses) {
            shapes.push((self.primitive(&primitive.value)?, pose));
        }
        for (mesh, pose) in object.meshes.iter().zip(mesh_poses) {
            let shape = self.mesh(&mesh.value).map_err(|error| self.fault(mesh, "meshes", error))?;
            shapes.push((CollisionShape::Mesh(shape.into()), pose));
        }
        let mut pose = object.pose.as_ref().map_or(Ok(Pose::identity()), |pose| self.pose(pose, "pose"))?;
        let mut frame =
            Some(object.header.frame_id.trim_start_matches('/')).filter(|frame| !frame.is_empty());
        if let Some(link) = link {
            if let Some(frame) = frame.filter(|frame| frame != link) {
                let cause = format!(
                    "an attached object must be given in the frame of its link `{link}`, not `{frame}`"
                );
                return Err(self.fault(at, "frame_id", cause));
            }
            frame = None;
        } else if let Some(fixed) = frame.and_then(|frame| self.frames.get(frame)) {
            (pose, frame) = (fixed.compose(&pose), None);
        }
        let name = if object.id.is_empty() {
            format!("object {}", self.scene.objects.len())
        } else {
            object.id.clone()
        };
        let frame = frame.filter(|&frame| frame != "world").map(String::from);
        self.scene.objects.push(SceneObject { name, pose, shapes, link: link.cloned(), frame });
        Ok(())
    }

    fn primitive(&self, Primitive { kind, dimensions }: &Primitive) -> Result<CollisionShape> {
        let name = match &kind.value {
            PrimitiveKind::Number(number @ 1..=5) => {
                ["box", "sphere", "cylinder", "cone", "prism"][*number - 1].into()
            }
            PrimitiveKind::Number(number) => number.to_string(),
            PrimitiveKind::Name(name) => name.to_lowercase(),
        };
        let shape = match (name.as_str(), &dimensions.value[..]) {
            ("box", &[x, y, z]) => CollisionShape::Box { size: [x, y, z].into() },
            ("sphere", &[radius]) => CollisionShape::Sphere { radius },
            ("cylinder", &[length, radius]) => CollisionShape::Cylinder { radius, length },
            ("box" | "sphere" | "cylinder", given) => {
                let count =
                    ["sphere", "cylinder", "box"].iter().position(|other| *other == name).unwrap_or(0) + 1;
                return Err(self.fault(
                    dimensions,
                    "dimensions",
                    format!("a {name} has {count}, not {}", given.len()),
                ));
            }
            _ => {
                return Err(self.fault(
                    kind,
                    "type",
                    format!("`{name:.60}` is not a box, sphere or cylinder"),
                ));
            }
        };
        shape.check().map(|()| shape).map_err(|error| self.fault(dimensions, "dimensions", error))
    }

    fn mesh(&mut self, mesh: &messages::Mesh) -> Result<Mesh> {
        let Some(name) = &mesh.resource else {
            let vertices = mesh.vertices.iter().map(|vertex| Point::from(vertex.numbers()));
            return Mesh::new(
                vertices.collect(),
                mesh.triangles.iter().map(messages::Triangle::corners).collect(),
            );
        };
        let path = paths::find(name, &self.file.path, &BTreeMap::new())
            .map_err(|_| Error::Invalid(format!("the mesh `{name}` is not found")))?;
        let (read, skipped) = read_mesh_with_warnings(path, &ReadOptions::default())?;
        self.scene.warnings.extend(skipped);
        scaled(&read, &mesh.dimensions.unwrap_or([1.0; 3]).into())
    }

    fn allow(&mut self, at: &Spanned<Allowed>) -> Result<()> {
        let Allowed { entry_names: names, entry_values: rows, default_entry_names, default_entry_values } =
            &at.value;
        if rows.len() != names.len() || rows.iter().any(|row| row.values().len() != names.len()) {
            return Err(self.fault(
                at,
                "entry_values",
                format!("it needs {0} rows of {0} values", names.len()),
            ));
        }
        for (i, row) in rows.iter().enumerate() {
            let allowed = (0..i).filter(|&j| row.values()[j] && rows[j].values()[i]);
            self.scene.allowed.extend(allowed.map(|j| [names[j].clone(), names[i].clone()]));
        }
        let with_default = |wanted: bool| {
            let defaults = default_entry_names.iter().zip(default_entry_values);
            Vec::from_iter(defaults.filter(|(_, allowed)| **allowed == wanted).map(|(name, _)| name))
        };
        let forbidden = with_default(false);
        for name in with_default(true) {
            if !names.contains(name) && forbidden.is_empty() {
                self.scene.allowed.push([name.clone(), "*".into()]);
                continue;
            }
            // An entry of the matrix comes before a default, and of two defaults `false` wins. A link that the
            // file does not name stays tested.
            let others = self.scene.objects.iter().map(|object| &object.name).chain(names);
            let others = others.filter(|&other| {
                !(forbidden.contains(&other) || names.contains(name) && names.contains(other))
            });
            self.scene.allowed.extend(others.map(|other| [name.clone(), other.clone()]));
        }
        Ok(())
    }
}
