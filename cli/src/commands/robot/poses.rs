//! A robot's poses as users write them: by name, by joint, or as a list of values.

use std::collections::BTreeMap;
use std::fmt;

use osculate::Pose;
use osculate::geometry::tolerance::MAX_COORDINATE;
use osculate::robot::{Joint, Robot};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::failure::{Failure, Result};
use crate::output;

/// Joint values before they are matched with a robot.
pub enum WrittenPose {
    List(Vec<f64>),
    ByJoint(Vec<(String, f64)>),
    /// As `--pose` takes it.
    Text(String),
}

impl<'de> Deserialize<'de> for WrittenPose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(PoseVisitor)
    }
}

struct PoseVisitor;

impl<'de> Visitor<'de> for PoseVisitor {
    type Value = WrittenPose;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of joint values, an object of them by name, or the name of a pose")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<WrittenPose, E> {
        Ok(WrittenPose::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> std::result::Result<WrittenPose, A::Error> {
        let mut values = Vec::with_capacity(8);
        while let Some(value) = sequence.next_element()? {
            values.push(value);
        }
        Ok(WrittenPose::List(values))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<WrittenPose, A::Error> {
        let mut values: Vec<(String, f64)> = Vec::new();
        while let Some((name, value)) = map.next_entry::<String, _>()? {
            if values.iter().any(|(other, _)| *other == name) {
                return Err(de::Error::custom(format!("the joint `{name}` is given twice")));
            }
            values.push((name, value));
        }
        Ok(WrittenPose::ByJoint(values))
    }
}

/// Turns written poses into those that a checker takes, and notes the values that are past a limit.
pub struct PoseReader<'a> {
    robot: &'a Robot,
    /// The joint that each value of a list is for.
    order: Vec<usize>,
    has_own_order: bool,
    /// The checker's pose at rest, with the base if that moves.
    rest: Vec<f64>,
    /// By joint: the line and the value of the first that is past a limit, and how many are.
    past_limits: BTreeMap<usize, (usize, f64, usize)>,
}

impl<'a> PoseReader<'a> {
    /// `names` are those of `--joints`.
    pub fn new(robot: &'a Robot, names: &[String], rest: Vec<f64>) -> Result<Self> {
        let mut order = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            let joint =
                robot.joint_index(name).map_err(|error| Failure::call(format!("--joints: {error}")))?;
            if order.contains(&joint) {
                return Err(Failure::call(format!("--joints: `{name}` is given twice")));
            }
            order.push(joint);
        }
        if names.is_empty() {
            order.extend(0..robot.joints().len());
        }
        Ok(Self { robot, order, has_own_order: !names.is_empty(), rest, past_limits: BTreeMap::new() })
    }

    /// The joint that each value of a list is for.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Appends a pose, which stands on this `line`. What it leaves out is at rest.
    pub fn push_pose(
        &mut self,
        (pose, base): (&WrittenPose, Option<&Pose>),
        line: usize,
        rows: &mut Vec<f64>,
    ) -> std::result::Result<(), String> {
        let start = rows.len();
        rows.extend(&self.rest);
        let (values, placement) = rows[start..].split_at_mut(self.robot.joints().len());
        self.fill(pose, values)?;
        if let Some(base) = base {
            placement.copy_from_slice(&<[f64; 7]>::from(*base));
        }
        for (index, (&value, joint)) in values.iter().zip(self.robot.joints()).enumerate() {
            if !joint.admits(value) {
                self.past_limits.entry(index).or_insert((line, value, 0)).2 += 1;
            }
        }
        Ok(())
    }

    /// Appends the velocities at a pose. What they leave out is 0.
    pub fn push_velocities(
        &self,
        written: &WrittenPose,
        rows: &mut Vec<f64>,
    ) -> std::result::Result<(), String> {
        if let WrittenPose::Text(_) = written {
            return Err("expected an array or an object of velocities".into());
        }
        let start = rows.len();
        rows.resize(start + self.rest.len(), 0.0);
        self.fill(written, &mut rows[start..][..self.robot.joints().len()])
    }

    fn fill(&self, written: &WrittenPose, values: &mut [f64]) -> std::result::Result<(), String> {
        let mut set = |joint: usize, value: f64| {
            values[joint] = value;
            let name = &self.robot.joints()[joint].name;
            let is_in_range = value.abs() <= MAX_COORDINATE;
            is_in_range
                .then_some(())
                .ok_or_else(|| format!("`{name}` is not a number within ±{MAX_COORDINATE:e}"))
        };
        let number = |field: &str| field.trim().parse().ok();
        match written {
            WrittenPose::List(list) if list.len() != self.order.len() => {
                let (given, count) = (list.len(), self.order.len());
                Err(match self.has_own_order {
                    true => format!("there are {given} values, but --joints names {count}"),
                    false => format!("there are {given} values, but the robot has {count} moving joints"),
                })
            }
            WrittenPose::List(list) => {
                self.order.iter().zip(list).try_for_each(|(&joint, &value)| set(joint, value))
            }
            WrittenPose::ByJoint(named) => named.iter().try_for_each(|(name, value)| {
                set(self.robot.joint_index(name).map_err(|error| error.to_string())?, *value)
            }),
            WrittenPose::Text(text) => match text.split(',').map(number).collect() {
                Some(list) => self.fill(&WrittenPose::List(list), values),
                None => {
                    values
                        .copy_from_slice(&self.robot.joint_values(text).map_err(|error| error.to_string())?);
                    Ok(())
                }
            },
        }
    }

    /// One warning for each joint that a pose took past a limit. `place` names a line.
    pub fn warn_of_limits(&self, place: impl Fn(usize) -> String) {
        for (&joint, &(line, value, count)) in &self.past_limits {
            let Joint { name, limits: [low, high], .. } = &self.robot.joints()[joint];
            let more = if count > 1 { format!("; {count} poses in all are") } else { String::new() };
            output::warn(format!(
                "{}`{name}` is {value}, outside its limits of {low} to {high}{more}",
                place(line)
            ));
        }
    }
}
