//! The fields of MoveIt's `PlanningScene` message that matter to collisions. Others are passed over.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use crate::Result;
use crate::formats::without_place;
use crate::robot::files::text::Text;

pub(super) fn parse(file: &Text) -> Result<PlanningScene> {
    let mut options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    // A mesh in the file takes a node for each number. Aliases keep their own limits.
    if let Some(budget) = &mut options.budget {
        let most = 4 * file.text.len() + 1000;
        (budget.max_nodes, budget.max_events, budget.max_total_scalar_bytes) = (most, 2 * most, most);
    }
    // `rostopic echo` ends each message with this line.
    let text = file.text.trim_end().strip_suffix("\n---").unwrap_or(&file.text);
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let (line, cause) = (error.location().map(|place| place.line() as usize), without_place(&error));
        // The key nearest before the place is the field that is wrong.
        let before = file.text.lines().take(line.unwrap_or(0)).filter_map(|line| line.split_once(':'));
        let field = before
            .last()
            .map(|(key, _)| format!("`{:.60}`: ", key.trim_start_matches([' ', '\t', '-', '{'])));
        file.fault(line, format!("{}{cause:.200}", field.unwrap_or_default()))
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PlanningScene {
    pub world: Option<World>,
    pub robot_state: Option<RobotState>,
    pub fixed_frame_transforms: Vec<FixedFrame>,
    pub allowed_collision_matrix: Option<Spanned<Allowed>>,
    pub link_padding: Vec<Padding>,
    pub link_scale: Vec<Scale>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct World {
    pub collision_objects: Vec<Spanned<CollisionObject>>,
    pub octomap: Option<Spanned<PlacedOctomap>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PlacedOctomap {
    pub octomap: Octomap,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Octomap {
    /// A list of bytes, or text.
    pub data: serde_json::Value,
}

impl Octomap {
    pub fn is_empty(&self) -> bool {
        self.data.is_null() || self.data == "" || self.data.as_array().is_some_and(Vec::is_empty)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RobotState {
    pub multi_dof_joint_state: BaseState,
    pub attached_collision_objects: Vec<Attached>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct BaseState {
    pub transforms: Vec<Spanned<Placement>>,
}

#[derive(Deserialize)]
pub(super) struct Attached {
    pub link_name: String,
    pub object: Spanned<CollisionObject>,
    #[serde(default)]
    pub touch_links: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct FixedFrame {
    #[serde(default)]
    pub header: Header,
    #[serde(default)]
    pub child_frame_id: String,
    pub transform: Spanned<Placement>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Header {
    pub frame_id: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CollisionObject {
    pub id: String,
    pub header: Header,
    pub pose: Option<Spanned<Placement>>,
    pub primitives: Vec<Spanned<Primitive>>,
    pub primitive_poses: Vec<Spanned<Placement>>,
    pub meshes: Vec<Spanned<Mesh>>,
    pub mesh_poses: Vec<Spanned<Placement>>,
    pub planes: Vec<Spanned<IgnoredAny>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    #[serde(rename = "type")]
    pub kind: Spanned<PrimitiveKind>,
    pub dimensions: Spanned<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the name or the number of a shape")]
pub(super) enum PrimitiveKind {
    Number(usize),
    Name(String),
}

/// The triangles themselves, or a file and its scale.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub vertices: Vec<Position>,
    pub triangles: Vec<Triangle>,
    pub resource: Option<String>,
    pub dimensions: Option<[f64; 3]>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected three vertex indices")]
pub(super) enum Triangle {
    List([u32; 3]),
    Fields { vertex_indices: [u32; 3] },
}

impl Triangle {
    pub fn corners(&self) -> [u32; 3] {
        let (Self::List(corners) | Self::Fields { vertex_indices: corners }) = self;
        *corners
    }
}

/// A pose or a transform.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Placement {
    #[serde(alias = "translation")]
    pub position: Option<Position>,
    #[serde(alias = "rotation")]
    pub orientation: Option<Orientation>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected three finite numbers: x, y and z")]
pub(super) enum Position {
    List([f64; 3]),
    Fields { x: f64, y: f64, z: f64 },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected four finite numbers: x, y, z and w")]
pub(super) enum Orientation {
    List([f64; 4]),
    Fields { x: f64, y: f64, z: f64, w: f64 },
}

impl Position {
    pub fn numbers(&self) -> [f64; 3] {
        match *self {
            Self::List(numbers) => numbers,
            Self::Fields { x, y, z } => [x, y, z],
        }
    }
}

impl Orientation {
    pub fn numbers(&self) -> [f64; 4] {
        match *self {
            Self::List(numbers) => numbers,
            Self::Fields { x, y, z, w } => [x, y, z, w],
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Allowed {
    pub entry_names: Vec<String>,
    pub entry_values: Vec<Row>,
    pub default_entry_names: Vec<String>,
    pub default_entry_values: Vec<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of true and false")]
pub(super) enum Row {
    List(Vec<bool>),
    Fields { enabled: Vec<bool> },
}

impl Row {
    pub fn values(&self) -> &[bool] {
        let (Self::List(values) | Self::Fields { enabled: values }) = self;
        values
    }
}

#[derive(Deserialize)]
pub(super) struct Padding {
    pub link_name: String,
    pub padding: f64,
}

#[derive(Deserialize)]
pub(super) struct Scale {
    pub link_name: String,
    pub scale: f64,
}
