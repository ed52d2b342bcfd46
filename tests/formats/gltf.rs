use base64::Engine;
use osculate::formats::read_mesh;
use osculate::{Mesh, Result};
use serde_json::{Value, json};

use crate::support::{assert_near, assert_refused, mesh, points, with_file};

const CORNERS: [[f64; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]];

/// Four positions 16 bytes apart, then four indices of one byte.
fn buffer() -> Vec<u8> {
    let floats = CORNERS.into_iter().flat_map(|[x, y, z]| [x as f32, y as f32, z as f32, f32::NAN]);
    floats.flat_map(f32::to_le_bytes).chain([0, 1, 2, 3]).collect()
}

/// One triangle in one node, with `changes` to its top-level keys.
pub fn document(changes: Value) -> Value {
    let data = base64::engine::general_purpose::STANDARD.encode(buffer());
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"},
            {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 64, "byteStride": 16},
            {"buffer": 0, "byteOffset": 64, "byteLength": 4},
        ],
        "buffers": [{"byteLength": 68, "uri": format!("data:application/octet-stream;base64,{data}")}],
    });
    document.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    document
}

pub fn glb() -> Vec<u8> {
    let json = document(json!({"buffers": [{"byteLength": 68}]})).to_string();
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let body = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF\x02\0\0\0", &(body.len() as u32 + 12).to_le_bytes()[..], &body].concat()
}

fn read(changes: Value) -> Result<Mesh> {
    mesh("a.gltf", document(changes).to_string())
}

fn with_uri(uri: &str) -> String {
    document(json!({"buffers": [{"byteLength": 68, "uri": uri}]})).to_string()
}

/// Nodes of which each holds `copies` of the next, and then `last`.
fn chain(length: usize, copies: usize, last: Value) -> Value {
    let nodes = (1..length).map(|next| json!({"children": vec![next; copies]}));
    json!({"nodes": nodes.chain([last]).collect::<Value>()})
}

#[test]
fn buffers_are_found_wherever_they_are() {
    let beside = with_file("a.gltf", with_uri("my%20data.bin"), |path| {
        std::fs::write(path.with_file_name("my data.bin"), buffer()).unwrap();
        read_mesh(path)
    });
    for mesh in [beside, mesh("a.GLB", glb()), read(json!({"scenes": []})), read(json!({"nodes": []}))] {
        let mesh = mesh.unwrap();
        assert_eq!((&points(&mesh)[..], mesh.faces()), (&CORNERS[..], &[[0, 1, 2]][..]));
    }
}

#[test]
fn strips_and_fans_share_vertices_and_lines_are_skipped() {
    let primitives = [5, 1, 6].map(|mode| json!({"attributes": {"POSITION": 0}, "indices": 2, "mode": mode}));
    let mesh = read(json!({"meshes": [{"primitives": primitives}]})).unwrap();
    assert_eq!(mesh.faces(), [[0, 1, 2], [1, 3, 2], [0, 1, 2], [0, 2, 3]]);
    assert_eq!(mesh.vertices().len(), 4);
}

#[test]
fn transforms_nest_and_a_mirror_flips_the_winding() {
    let half = 0.5_f64.sqrt();
    let mesh = read(json!({"nodes": [
        {"mesh": 0, "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0.1, 1]},
        {"mesh": 0, "translation": [5, 0, 0], "rotation": [0, 0, half, half], "scale": [-2, 1, 1]},
    ]}))
    .unwrap();
    let child = [[5., 0., 0.1], [5., -2., 0.1], [4., 0., 0.1], [4., -2., 0.1]];
    assert_near(&mesh, &[CORNERS.map(|[x, y, _]| [x, y, 0.1]), child].concat());
    assert_eq!(mesh.faces(), [[0, 1, 2], [4, 6, 5]]);
}

#[test]
fn listed_instances_are_placed() {
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let mesh = read(json!({"nodes": [{"mesh": 0, "extensions": instancing}]})).unwrap();
    assert_eq!(points(&mesh).into_iter().step_by(4).collect::<Vec<_>>(), CORNERS);
}

#[test]
fn sparse_and_quantized_positions_are_decoded() {
    let mut document = document(json!({}));
    document["accessors"][0] = json!({
        "componentType": 5121, "normalized": true, "count": 3, "type": "VEC3",
        "sparse": {
            "count": 1,
            "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5121},
            "values": {"bufferView": 1, "byteOffset": 1},
        },
    });
    let mesh = mesh("a.gltf", document.to_string()).unwrap();
    assert_eq!(points(&mesh), [[0.; 3], [0.; 3], [1. / 255., 2. / 255., 3. / 255.]]);
}

#[test]
fn scenes_past_the_limits_are_refused_before_they_expand() {
    assert_refused(read(chain(100, 2, json!({"mesh": 0}))), "limit of 50000000 triangles");
    assert_refused(read(chain(100, 2, json!({}))), "no triangles");
    assert_refused(read(chain(20_000, 1, json!({"mesh": 0}))), "limit of 256 levels");
    assert_refused(read(chain(3, 1, json!({"children": [1]}))), "node 1: the node contains itself");
    assert!(read(chain(256, 1, json!({"mesh": 0}))).is_ok());
    let deep = format!(r#"{{"extras": {}{}}}"#, "[".repeat(200_000), "]".repeat(200_000));
    assert_refused(mesh("a.gltf", deep), "no triangles");
}

#[test]
fn bad_files_are_refused() {
    for (pointer, value, expected) in [
        ("/accessors/0/count", json!(3_000_000), "accessor 0: its 3000000 elements do not fit"),
        ("/accessors/0/count", json!(2), "mesh 0: a face uses vertex 2"),
        ("/accessors/0/bufferView", json!(null), "accessor 0: it has no data"),
        ("/bufferViews/1/byteOffset", json!(u64::MAX), "runs past the end"),
        ("/meshes/0/primitives/0/indices", json!(9), "mesh 0: accessor 9 is used"),
        ("/meshes/0/primitives/0/indices", json!(2), "4 corners do not make whole triangles"),
        ("/nodes/0/mesh", json!(1), "node 0: mesh 1 is used"),
        ("/asset/version", json!("1.0"), "only version 2"),
    ] {
        let mut document = document(json!({}));
        *document.pointer_mut(pointer).unwrap() = value;
        assert_refused(mesh("a.gltf", document.to_string()), expected);
    }
    for extension in ["KHR_draco_mesh_compression", "EXT_meshopt_compression"] {
        assert_refused(read(json!({"extensionsRequired": [extension]})), "is compressed");
    }
    assert_refused(mesh("a.gltf", with_uri("https://example.invalid/a.bin")), "never fetched");
    assert_refused(mesh("a.gltf", with_uri("missing.bin")), "missing.bin");
}

#[cfg(unix)]
#[test]
fn a_pipe_as_a_buffer_does_not_block() {
    with_file("a.gltf", with_uri("pipe"), |path| {
        assert!(
            std::process::Command::new("mkfifo").arg(path.with_file_name("pipe")).status().unwrap().success()
        );
        assert_refused(read_mesh(path), "a device or a pipe");
    });
}

/// A triangle on two joints under an armature, with one morph target. Its first corner follows joint 0, its
/// second joint 1, and its third both equally, through a second set of attributes.
pub fn rigged(nodes: Value) -> Value {
    let scaling = |s: f32| [s, 0., 0., 0., 0., s, 0., 0., 0., 0., s, 0., 0., 0., 0., 1.];
    let arrays: [(&str, Vec<f32>); 7] = [
        ("VEC3", vec![0., 0., 0., 1., 0., 0., 0., 1., 0.]),
        ("VEC3", vec![0., 0., 2., 0., 0., 2., 0., 0., 2.]),
        ("VEC4", vec![0., 9., 0., 0., 1., 0., 0., 0., 0., 0., 0., 0.]),
        ("VEC4", vec![1., 0., 0., 0., 1., 0., 0., 0., 0.5, 0., 0., 0.]),
        ("VEC4", vec![1.; 12]),
        ("VEC4", vec![0., 0., 0., 0., 0., 0., 0., 0., 0.5, 0., 0., 0.]),
        ("MAT4", [scaling(4.), scaling(4.)].concat()),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (kind, values) in arrays {
        let count = if kind == "MAT4" { 2 } else { 3 };
        accessors.push(json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": kind}));
        bytes.extend(values.into_iter().flat_map(f32::to_le_bytes));
    }
    let data = base64::engine::general_purpose::STANDARD.encode(&bytes);
    let attributes = json!({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3, "JOINTS_1": 4, "WEIGHTS_1": 5});
    document(json!({
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": attributes, "targets": [{"POSITION": 1}]}]}],
        "skins": [{"joints": [2, 3], "inverseBindMatrices": 6}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:;base64,{data}")}],
    }))
}

#[test]
fn a_skinned_mesh_is_placed_by_its_joints_and_not_by_its_node() {
    let read = |scale_x: f64, node: Value, second_joint: Value| {
        let armature = json!({"scale": [scale_x, 0.25, 0.25], "children": [1, 2]});
        mesh("a.gltf", rigged(json!([armature, node, {"children": [3]}, second_joint])).to_string())
    };
    let skinned = json!({"mesh": 0, "skin": 0, "translation": [7, 7, 7]});
    assert_near(&read(0.25, skinned.clone(), json!({})).unwrap(), &CORNERS[..3]);
    let raised = read(0.25, skinned.clone(), json!({"translation": [0, 0, 8]})).unwrap();
    assert_near(&raised, &[[0., 0., 0.], [1., 0., 2.], [0., 1., 1.]]);
    assert_eq!(read(-0.25, skinned.clone(), json!({})).unwrap().faces(), [[0, 2, 1]]);

    let morphed = read(0.25, json!({"mesh": 0, "skin": 0, "weights": [0.5]}), json!({})).unwrap();
    assert_near(&morphed, &[[0., 0., 1.], [1., 0., 1.], [0., 1., 1.]]);
    let unskinned = read(0.25, json!({"mesh": 0, "weights": [2]}), json!({})).unwrap();
    assert_near(&unskinned, &[[0., 0., 1.], [0.25, 0., 1.], [0., 0.25, 1.]]);

    assert_refused(read(0.25, json!({"mesh": 0, "skin": 1}), json!({})), "skin 1 is used");
    assert_refused(read(0.25, skinned, json!({"children": [2]})), "contains itself");
}

#[test]
fn any_integer_may_be_written_as_a_float() {
    fn to_floats(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(to_floats),
            Value::Object(entries) => entries.values_mut().for_each(to_floats),
            Value::Number(number) => *value = number.as_f64().into(),
            _ => {}
        }
    }
    let nodes = json!([{"children": [1, 2, 3]}, {"mesh": 0, "skin": 0}, {}, {}]);
    for mut file in [document(json!({"scene": 0})), rigged(nodes)] {
        let clean = mesh("a.gltf", file.to_string()).unwrap();
        to_floats(&mut file);
        assert_eq!(points(&mesh("a.gltf", file.to_string()).unwrap()), points(&clean));
    }
    assert_refused(read(json!({"scene": 0.5})), "floating point `0.5`");
}
