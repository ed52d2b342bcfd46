//! `osculate robot check`

use std::fmt;

use osculate::robot::{Checker, Robot};
use osculate::{Point, Pose};
use serde::{Deserialize, Serialize, Serializer};

use super::poses::WrittenPose;
use super::scene::SceneArgs;
use crate::cases::Cases;
use crate::context::Context;
use crate::failure::Result;
use crate::text::{number, triple};

const EXAMPLES: &str = r#"The answer is that of the true shapes; touching and containment count. A line of --cases gives
a pose as an array in the order of --joints, by joint, or by its name in the SRDF, and maybe a base:
  {"q": [0, 0.4, 1.2, 0.8, 0]}
  {"q": {"elbow": 1.2}, "base": [1, 0, 0, 0, 0, 0.6, 0.8]}
  {"q": "ready"}

Examples:
  osculate robot check arm.urdf --srdf arm.srdf --scene scene.json --pose ready --distance
  osculate robot check panda.urdf --scene scene0001.yaml --cases poses.jsonl --json"#;

/// Say whether a pose collides, with the robot itself or a scene
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A pose of the SRDF by name, a value for each of --joints, or JOINT=VALUE,... [default: at rest]
    #[arg(long, conflicts_with = "cases")]
    pose: Option<String>,
    /// The pose of a floating or planar base, or else of the root: x,y,z or x,y,z,qx,qy,qz,qw
    #[arg(long, value_name = "POSE", conflicts_with = "cases")]
    base: Option<Pose>,
    /// Also give the least distance, its witness points, and its gradient by the joints
    #[arg(long)]
    distance: bool,
    /// List every pair that collides, and not only one
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    scene: SceneArgs,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    q: WrittenPose,
    base: Option<Pose>,
}

struct Case {
    pose: Vec<f64>,
    is_list: bool,
    has_base: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    colliding: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pair: Option<[&'a str; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pairs: Option<Vec<[&'a str; 2]>>,
    #[serde(flatten)]
    nearest: Option<Nearest<'a>>,
}

/// All is null if no pair is tested.
#[derive(Default, Serialize)]
struct Nearest<'a> {
    distance: Option<f64>,
    points: Option<[Point; 2]>,
    gradient: Option<Gradient<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base_gradient: Option<Vec<f64>>,
}

/// It is written as its pose was: as a list, or by joint.
struct Gradient<'a> {
    by_joint: Vec<(&'a str, f64)>,
    is_list: bool,
}

impl Serialize for Gradient<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self.is_list {
            true => serializer.collect_seq(self.by_joint.iter().map(|(_, value)| value)),
            false => serializer.collect_map(self.by_joint.iter().copied()),
        }
    }
}

pub fn run(args: &Args, context: &Context) -> Result {
    let from_flags = Fields { q: WrittenPose::Text(args.pose.clone().unwrap_or_default()), base: args.base };
    let cases = Cases::new(args.scene.cases.as_deref(), from_flags)?;
    let (robot, checker) = args.scene.read(cases.iter().any(|case| case.base.is_some()), context)?;
    let mut reader = args.scene.pose_reader(&robot, &checker)?;
    let cases = cases.try_map(|Fields { q, base }, line| {
        let (mut pose, field) = (Vec::new(), if line == 0 { "--pose" } else { "`q`" });
        reader
            .push_pose((&q, base.as_ref()), line, &mut pose)
            .map_err(|cause| format!("{field}: {cause}"))?;
        Ok(Case { pose, is_list: matches!(q, WrittenPose::List(_)), has_base: base.is_some() })
    })?;
    reader.warn_of_limits(|line| cases.place(line));
    let names = |pair| checker.names(pair);
    cases.answer(context, |case| {
        let pairs = args.all.then(|| checker.collisions(&case.pose)).transpose()?;
        let pairs =
            pairs.map(|pairs| pairs.into_iter().map(names).collect::<osculate::Result<_>>()).transpose()?;
        if args.distance {
            return Ok(Answer { pairs, ..measure(&robot, &checker, reader.order(), case)? });
        }
        let pair = checker.collide(&case.pose)?.map(names).transpose()?;
        Ok(Answer { colliding: pair.is_some(), pair, pairs, nearest: None })
    })
}

/// The answer with the distance. `order` has the joints of a list.
fn measure<'a>(robot: &'a Robot, checker: &'a Checker, order: &[usize], case: &Case) -> Result<Answer<'a>> {
    let Some(found) = checker.distance(&case.pose)? else {
        return Ok(Answer { colliding: false, pair: None, pairs: None, nearest: Some(Nearest::default()) });
    };
    let joints = robot.joints();
    let mut slopes = vec![0.0; checker.width().min(joints.len() + 6)];
    checker.gradient(&case.pose, &found, &mut slopes)?;
    let entry = |joint: usize| (joints[joint].name.as_str(), slopes[joint]);
    let by_joint = match case.is_list {
        true => order.iter().copied().map(entry).collect(),
        false => (0..joints.len()).map(entry).collect(),
    };
    let nearest = Nearest {
        distance: Some(found.distance),
        points: Some(found.points),
        gradient: Some(Gradient { by_joint, is_list: case.is_list }),
        base_gradient: case.has_base.then(|| slopes[joints.len()..].to_vec()),
    };
    let pair = Some(checker.names(found.pair)?);
    Ok(Answer { colliding: found.colliding, pair, pairs: None, nearest: Some(nearest) })
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(pair @ [a, b]) = self.pair else { return writeln!(f, "Free.") };
        if self.colliding {
            let pairs = self.pairs.as_deref().unwrap_or(std::slice::from_ref(&pair));
            let listed = Vec::from_iter(pairs.iter().map(|[a, b]| format!("`{a}` meets `{b}`")));
            writeln!(f, "Colliding: {}.", listed.join(", "))?;
        }
        let Some(Nearest { distance: Some(distance), points: Some([p, q]), gradient, base_gradient }) =
            &self.nearest
        else {
            return Ok(());
        };
        if self.colliding {
            return writeln!(f, "  point     {}", triple(&p.coords));
        }
        writeln!(f, "Free: `{a}` is {} from `{b}`.", number(*distance, 6))?;
        writeln!(f, "  points    {} and {}", triple(&p.coords), triple(&q.coords))?;
        let slopes = gradient.iter().flat_map(|gradient| &gradient.by_joint);
        let slopes =
            Vec::from_iter(slopes.map(|(joint, slope)| format!("{joint} {:.6}", unsigned_zero(*slope))));
        writeln!(f, "  gradient  {}", slopes.join(", "))?;
        base_gradient.iter().try_for_each(|slopes| {
            writeln!(f, "  by base   {:.6?}", Vec::from_iter(slopes.iter().copied().map(unsigned_zero)))
        })
    }
}

/// The value to six decimals, so that what rounds to zero is printed with no sign.
fn unsigned_zero(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}
