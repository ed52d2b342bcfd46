//! The part of glTF 2.0 that describes geometry. The `gltf` crate is not used for it, since that
//! holds transforms as `f32` and trusts the file's indices.

use std::collections::BTreeMap;

use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::formats::fault::{Parsed, refuse};

/// Looks up an index from the file.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Parsed<&'a T> {
    match items.get(index) {
        Some(item) => Ok(item),
        None => refuse!("{kind} {index} is used, but the file has {} of them", items.len()),
    }
}

/// Reads integers, alone or in a list or map. JSON has one type of number, so `4.0` is as good as `4`.
fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    let to_integer = |value: &mut Value| {
        if let Some(number) =
            value.as_f64().filter(|&number| value.is_f64() && number as u64 as f64 == number)
        {
            *value = (number as u64).into();
        }
    };
    let mut value = Value::deserialize(deserializer)?;
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(to_integer),
        Value::Object(entries) => entries.values_mut().for_each(to_integer),
        single => to_integer(single),
    }
    T::deserialize(value).map_err(Error::custom)
}

/// The matrix that scales, then rotates, then translates.
pub(super) fn trs(
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Matrix4<f64> {
    // Some exporters write a quaternion of zeros for no rotation.
    let rotation = rotation.and_then(|xyzw| UnitQuaternion::try_new(Quaternion::from(xyzw), 0.0));
    Matrix4::new_translation(&translation.into())
        * rotation.unwrap_or_default().to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&scale.unwrap_or([1.0; 3]).into())
}

/// What must be known before the rest can be understood.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub(super) struct Preamble {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Asset {
    pub version: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(deserialize_with = "whole")]
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    #[serde(deserialize_with = "whole")]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    #[serde(deserialize_with = "whole")]
    pub children: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub mesh: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub skin: Option<usize>,
    /// The weights of the morph targets, in place of the mesh's own.
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

impl Node {
    /// The transform from the node's frame to its parent's.
    pub fn transform(&self) -> Matrix4<f64> {
        match &self.matrix {
            Some(columns) => Matrix4::from_column_slice(columns),
            None => trs(self.translation, self.rotation, self.scale),
        }
    }
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    #[serde(default, deserialize_with = "whole")]
    pub translation: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub rotation: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub scale: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(deserialize_with = "whole")]
    pub joints: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    #[serde(default)]
    pub targets: Vec<Attributes>,
    #[serde(default, deserialize_with = "whole")]
    pub indices: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub mode: Option<u32>,
}

/// The accessor of each attribute, by its name.
#[derive(Deserialize, PartialEq, Eq, Hash)]
pub(super) struct Attributes(#[serde(deserialize_with = "whole")] BTreeMap<String, Option<usize>>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<usize> {
        *self.0.get(name)?
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(default, deserialize_with = "whole")]
    pub buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    #[serde(rename = "type")]
    pub kind: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub indices: SparseArray,
    pub values: SparseArray,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseArray {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(default, deserialize_with = "whole")]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    #[serde(deserialize_with = "whole")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    #[serde(default, deserialize_with = "whole")]
    pub byte_stride: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
}
