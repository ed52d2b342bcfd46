//! glTF 2.0 and GLB: the default scene, in the pose that the file stores. Animations are not played.

mod data;
mod deform;
mod schema;

use std::path::Path;

use hashbrown::HashMap;
use nalgebra::Matrix4;

use self::data::Data;
use self::deform::{Deformation, is_deformed};
use self::schema::{Attributes, Document, InstanceAttributes, Preamble, Primitive, item, trs};
use super::builder::{Builder, Shape};
use super::fault::{Fault, Parsed, quoted, refuse, require};
use super::fields::vertex_index;
use super::input::Input;
use super::limits::MAX_GPU_INSTANCES;
use super::scene::{self, Node, Size, Source};
use super::text::decode_text;
use crate::{Place, Point, Progress};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) fn read(path: &Path, progress: &Progress) -> Parsed<Shape> {
    let bytes = Input::binary(path, progress)?.into_bytes()?;
    let (json, chunk) = if bytes.starts_with(b"glTF") { split_glb(&bytes)? } else { (&bytes[..], None) };
    let json = decode_text(json);
    let json = json.trim_end_matches('\0');
    check_preamble(&serde_json::from_str(json)?)?;
    let document: Document = serde_json::from_str(json)?;
    let data = Data::new(&document, path, chunk, bytes.len());
    let mut file =
        GltfScene { document: &document, data, parents: deform::parents(&document), sizes: HashMap::new() };
    let nodes = file.nodes()?;
    scene::flatten(&nodes, nodes.len() - 1, &mut file, progress)
}

/// The JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Parsed<(&[u8], Option<&[u8]>)> {
    let cut_off = |at: usize| Fault::new("the data ends early: the file is cut off").at(Place::Byte(at));
    let word = |at: usize| match bytes.get(at..).and_then(|rest| rest.first_chunk()) {
        Some(word) => Ok(u32::from_le_bytes(*word) as usize),
        None => Err(cut_off(at)),
    };
    let (version, length) = (word(4)?, word(8)?);
    require!(version == 2, "this is GLB version {version}, but only version 2 is read");
    if length > bytes.len() {
        return Err(cut_off(bytes.len()));
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= length {
        let size = word(at)?;
        let chunk = bytes[at + 8..].get(..size).ok_or_else(|| cut_off(at))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + size;
    }
    let Some(json) = json else { refuse!("the file has no JSON chunk") };
    Ok((json, binary))
}

fn check_preamble(preamble: &Preamble) -> Parsed<()> {
    let version = preamble.asset.version.to_string();
    let version = version.trim_matches('"');
    require!(
        version.starts_with('2') || version == "null",
        "this is glTF version {}, but only version 2 is read",
        quoted(version)
    );
    for name in &preamble.extensions_required {
        require!(
            !name.contains("draco") && !name.contains("meshopt"),
            "the geometry is compressed ({}): export it without compression",
            quoted(name)
        );
    }
    Ok(())
}

/// The mode and the accessor of positions of each primitive that is made of triangles.
fn surfaces(primitives: &[Primitive]) -> impl Iterator<Item = (&Primitive, u32, usize)> {
    primitives
        .iter()
        .filter_map(|p| Some((p, p.mode.unwrap_or(TRIANGLES), p.attributes.get("POSITION")?)))
        .filter(|(_, mode, _)| (TRIANGLES..=FAN).contains(mode))
}

/// Primitives that differ only in material have the same key, and use the same vertices. The key is the
/// accessor of positions and, in a deformed mesh, all that moves them.
fn vertex_key(
    primitive: &Primitive,
    positions: usize,
    is_deformed: bool,
) -> (usize, Option<(&Attributes, &[Attributes])>) {
    (positions, is_deformed.then_some((&primitive.attributes, &primitive.targets)))
}

/// The shapes are the file's meshes, followed by one for each node: its mesh as that node deforms it.
struct GltfScene<'a> {
    document: &'a Document,
    data: Data<'a>,
    parents: Vec<Option<usize>>,
    sizes: HashMap<usize, Size>,
}

impl GltfScene<'_> {
    /// The file's nodes, then those that stand for its instances, and last the root.
    fn nodes(&self) -> Parsed<Vec<Node>> {
        let document = self.document;
        let (mut nodes, mut added) = (Vec::new(), Vec::new());
        for origin in 0..document.nodes.len() {
            nodes.push(self.node(origin, &mut added).map_err(|fault| fault.at(self.place(origin)))?);
        }
        nodes.append(&mut added);
        let (transform, origin) = (Matrix4::identity(), usize::MAX);
        let children = if nodes.is_empty() {
            let meshes = 0..document.meshes.len();
            nodes.extend(meshes.clone().map(|m| Node {
                transform,
                shape: Some(m),
                children: vec![],
                origin,
            }));
            meshes.collect()
        } else if document.scenes.is_empty() {
            let mut is_root = vec![true; nodes.len()];
            nodes.iter().flat_map(|node| &node.children).for_each(|&child| is_root[child] = false);
            require!(is_root.contains(&true), "every node is the child of another, so they form a cycle");
            (0..nodes.len()).filter(|&node| is_root[node]).collect()
        } else {
            self.checked(&item(&document.scenes, document.scene, "scene")?.nodes)?
        };
        nodes.push(Node { transform, shape: None, children, origin });
        Ok(nodes)
    }

    fn checked(&self, nodes: &[usize]) -> Parsed<Vec<usize>> {
        nodes.iter().map(|&node| item(&self.document.nodes, node, "node").map(|_| node)).collect()
    }

    fn node(&self, origin: usize, added: &mut Vec<Node>) -> Parsed<Node> {
        let node = &self.document.nodes[origin];
        let (mut shape, mut children) = (node.mesh, self.checked(&node.children)?);
        if let Some(mesh) = shape {
            item(&self.document.meshes, mesh, "mesh")?;
            if is_deformed(self.document, origin) {
                shape = Some(self.document.meshes.len() + origin);
            }
        }
        if let Some(instancing) = &node.extensions.instancing {
            let first = self.document.nodes.len() + added.len();
            let transforms = self.instances(&instancing.attributes, added.len())?;
            children.splice(..0, first..first + transforms.len());
            added.extend(transforms.iter().map(|&transform| Node {
                transform,
                shape,
                children: vec![],
                origin,
            }));
            shape = None;
        }
        Ok(Node { transform: node.transform(), shape, children, origin })
    }

    /// The transforms that `EXT_mesh_gpu_instancing` lists.
    fn instances(&self, attributes: &InstanceAttributes, so_far: usize) -> Parsed<Vec<Matrix4<f64>>> {
        let InstanceAttributes { translation, rotation, scale } = *attributes;
        let translations = translation.map_or(Ok(Vec::new()), |a| self.data.accessor(a))?;
        let rotations = rotation.map_or(Ok(Vec::new()), |a| self.data.accessor(a))?;
        let scales = scale.map_or(Ok(Vec::new()), |a| self.data.accessor(a))?;
        let count = translations.len().max(rotations.len()).max(scales.len());

        require!(
            so_far + count <= MAX_GPU_INSTANCES,
            "the file lists more than the limit of {MAX_GPU_INSTANCES} instances"
        );
        let transform = |k: usize| {
            let translation = translations.get(k).copied().unwrap_or_default();
            trs(translation, rotations.get(k).copied(), scales.get(k).copied())
        };
        Ok((0..count).map(transform).collect())
    }

    /// The mesh of a shape, and the node that deforms it.
    fn mesh_and_node(&self, shape: usize) -> (usize, Option<usize>) {
        let node = shape.checked_sub(self.document.meshes.len());
        (node.and_then(|node| self.document.nodes[node].mesh).unwrap_or(shape), node)
    }

    fn measure(&self, mesh: usize, node: Option<usize>) -> Parsed<Size> {
        let count = |accessor| item(&self.document.accessors, accessor, "accessor").map(|a| a.count);
        let (mut size, mut seen) = (Size::default(), hashbrown::HashSet::new());
        for (primitive, mode, positions) in surfaces(&self.document.meshes[mesh].primitives) {
            let corners = count(primitive.indices.unwrap_or(positions))?;
            let triangles = if mode == TRIANGLES { corners.div_ceil(3) } else { corners.saturating_sub(2) };
            let is_new = seen.insert(vertex_key(primitive, positions, node.is_some()));
            size.add(Size::new(if is_new { count(positions)? } else { 0 }, triangles));
        }
        Ok(size)
    }

    fn load(&self, mesh: usize, node: Option<usize>) -> Parsed<Shape> {
        let deformation = node.map(|node| Deformation::new(self.document, &self.data, &self.parents, node));
        let (deformation, mut builder, mut loaded) =
            (deformation.transpose()?, Builder::default(), HashMap::new());
        for (primitive, mode, positions) in surfaces(&self.document.meshes[mesh].primitives) {
            let key = vertex_key(primitive, positions, node.is_some());
            if !loaded.contains_key(&key) {
                let mut vertices =
                    Vec::from_iter(self.data.accessor::<3>(positions)?.into_iter().map(Point::from));
                let is_mirrored =
                    deformation.as_ref().map_or(Ok(false), |d| d.apply(primitive, &mut vertices))?;
                loaded.insert(key, (builder.vertices().len() as u32, is_mirrored));
                vertices.into_iter().try_for_each(|vertex| builder.listed_vertex(vertex, None))?;
            }
            let ((start, is_mirrored), count) = (loaded[&key], self.document.accessors[positions].count);
            let corners: Vec<u32> = match primitive.indices {
                None => (start..start + count as u32).collect(),
                Some(indices) => (self.data.accessor(indices)?.into_iter())
                    .map(|[index]| Ok(start + vertex_index(index as i64, count)?))
                    .collect::<Parsed<_>>()?,
            };
            let first_face = builder.face_count();
            match (mode, corners.as_chunks()) {
                (STRIP, _) => builder.strip(&corners)?,
                (FAN, _) => builder.fan(&corners)?,
                (_, (triangles, [])) => triangles.iter().try_for_each(|&t| builder.triangle(t))?,
                _ => refuse!("{} corners do not make whole triangles", corners.len()),
            }
            if is_mirrored {
                builder.flip_faces_from(first_face);
            }
        }
        builder.finish()
    }
}

fn in_mesh(mesh: usize) -> impl Fn(Fault) -> Fault {
    move |fault| fault.at(Place::Part(format!("mesh {mesh}")))
}

impl Source for GltfScene<'_> {
    fn size(&mut self, shape: usize) -> Parsed<Size> {
        if !self.sizes.contains_key(&shape) {
            let (mesh, node) = self.mesh_and_node(shape);
            self.sizes.insert(shape, self.measure(mesh, node).map_err(in_mesh(mesh))?);
        }
        Ok(self.sizes[&shape])
    }

    fn shape(&mut self, shape: usize) -> Parsed<Shape> {
        let (mesh, node) = self.mesh_and_node(shape);
        self.load(mesh, node).map_err(in_mesh(mesh))
    }

    /// A skinned mesh is placed by its joints alone.
    fn is_in_world(&self, shape: usize) -> bool {
        self.mesh_and_node(shape).1.is_some_and(|node| self.document.nodes[node].skin.is_some())
    }

    fn place(&self, origin: usize) -> Place {
        Place::Part(if origin == usize::MAX { "the scene".into() } else { format!("node {origin}") })
    }
}
