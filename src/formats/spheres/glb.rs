//! A tree as a binary glTF scene: a node for each level, which holds a node for each sphere.
//!
//! All spheres are instances of one unit ball, with a material for each family's colour.

use serde_json::{Value, json};

use super::mesh::unit_ball;
use crate::SphereTree;
use crate::formats::fault::{Parsed, require};
use crate::presentation::family_colors;

/// Blender makes an object of each sphere, and cannot work with more.
const MAX_SPHERES: usize = 1_000_000;

/// glTF's codes for the types of components and for what a buffer holds.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

pub(super) fn encode(tree: &SphereTree) -> Parsed<Vec<u8>> {
    let count: usize = tree.levels().iter().map(|level| level.spheres.len()).sum();
    require!(count <= MAX_SPHERES, "a GLB holds up to {MAX_SPHERES} spheres, not {count}: write one level");
    let ball = unit_ball(count)?;
    let positions = ball.vertices.iter().flat_map(|vertex| vertex.iter().map(|&c| (c as f32).to_le_bytes()));
    let indices = ball.faces.iter().flatten().map(|index| index.to_le_bytes());
    let (buffer, split) = (Vec::from_iter(positions.chain(indices).flatten()), 12 * ball.vertices.len());
    let bounds = crate::Aabb::around(ball.vertices.iter().copied());
    let [min, max]: [[f32; 3]; 2] = [bounds.min, bounds.max].map(|corner| corner.cast::<f32>().into());
    let (nodes, colors) = nodes(tree);
    let mesh = |material: usize| {
        // On the unit sphere a position is its own normal.
        json!({"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0}, "indices": 1, "material": material}]})
    };
    let document = json!({
        "asset": {"version": "2.0", "generator": "Osculate"},
        "scene": 0,
        "scenes": [{"nodes": Vec::from_iter(nodes.len() - tree.levels().len()..nodes.len())}],
        "nodes": nodes,
        "meshes": Vec::from_iter((0..colors.len()).map(mesh)),
        "materials": Vec::from_iter(colors.into_iter().map(material)),
        "accessors": [
            {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": ball.vertices.len(), "min": min, "max": max},
            {"bufferView": 1, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": 3 * ball.faces.len()},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": split, "byteStride": 12, "target": VERTICES},
            {"buffer": 0, "byteOffset": split, "byteLength": buffer.len() - split, "target": INDICES},
        ],
        "buffers": [{"byteLength": buffer.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let length = word(28 + text.len() + buffer.len());
    let header = [*b"glTF", word(2), length, word(text.len()), *b"JSON"];
    Ok([header.as_flattened(), &text, &word(buffer.len()), b"BIN\0", &buffer].concat())
}

/// The spheres' nodes and then the levels', and the colour of each mesh that they name.
fn nodes(tree: &SphereTree) -> (Vec<Value>, Vec<[u8; 3]>) {
    let (mut spheres, mut levels, mut colors) = (Vec::new(), Vec::new(), Vec::new());
    for (depth, level) in tree.levels().iter().enumerate() {
        let first = spheres.len();
        for (index, (sphere, color)) in level.spheres.iter().zip(family_colors(tree, depth)).enumerate() {
            let mesh = colors.iter().position(|known| *known == color).unwrap_or_else(|| {
                colors.push(color);
                colors.len() - 1
            });
            let (name, scale) = (format!("sphere {depth}.{index}"), [sphere.radius; 3]);
            spheres.push(json!({"name": name, "mesh": mesh, "translation": sphere.center, "scale": scale}));
        }
        levels.push(
            json!({"name": format!("level {depth}"), "children": Vec::from_iter(first..spheres.len())}),
        );
    }
    spheres.append(&mut levels);
    (spheres, colors)
}

/// glTF's colours are linear.
fn material(color @ [red, green, blue]: [u8; 3]) -> Value {
    let [r, g, b] = color.map(|part| match f64::from(part) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::pow((light + 0.055) / 1.055, 2.4),
    });
    json!({
        "name": format!("family {red:02x}{green:02x}{blue:02x}"),
        "pbrMetallicRoughness": {"baseColorFactor": [r, g, b, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.6},
    })
}
