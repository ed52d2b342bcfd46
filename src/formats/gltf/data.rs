//! Numbers out of glTF's buffers, with every offset and count checked.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::schema::{Accessor, Document, item};
use crate::formats::fault::{Fault, Parsed, quoted, refuse, require};
use crate::formats::input::{Input, open_regular};
use crate::{Place, Progress};

enum Storage<'a> {
    Memory(Cow<'a, [u8]>),
    /// Only the ranges that hold geometry are read.
    File(PathBuf),
}

pub(super) struct Data<'a> {
    document: &'a Document,
    folder: &'a Path,
    /// The binary chunk of a GLB file.
    chunk: Option<&'a [u8]>,
    file_size: usize,
    buffers: Vec<OnceCell<Storage<'a>>>,
}

/// A run of elements in a buffer view.
struct ElementRun {
    view: usize,
    offset: usize,
    count: usize,
    component_type: u32,
    normalized: bool,
}

/// The size of a component, how to read it, and the value that stands for 1 when it is normalised.
type Component = (usize, fn(&[u8]) -> f64, f64);

fn component(component_type: u32) -> Parsed<Component> {
    Ok(match component_type {
        5120 => (1, |b| f64::from(b[0] as i8), 127.0),
        5121 => (1, |b| f64::from(b[0]), 255.0),
        5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), 32767.0),
        5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), 65535.0),
        5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
        5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
        other => refuse!("{other} is not a glTF component type"),
    })
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, path: &'a Path, chunk: Option<&'a [u8]>, file_size: usize) -> Self {
        let buffers = document.buffers.iter().map(|_| OnceCell::new()).collect();
        Self { document, folder: path.parent().unwrap_or(Path::new("")), chunk, file_size, buffers }
    }

    /// The elements of an accessor, which must have `N` components each.
    pub fn accessor<const N: usize>(&self, index: usize) -> Parsed<Vec<[f64; N]>> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        self.elements(accessor).map_err(|fault| fault.at(Place::Part(format!("accessor {index}"))))
    }

    fn elements<const N: usize>(&self, accessor: &Accessor) -> Parsed<Vec<[f64; N]>> {
        let &Accessor { byte_offset: offset, count, component_type, normalized, .. } = accessor;
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        require!(accessor.kind == kind, "its type is {}, where {kind} is needed", quoted(&accessor.kind));
        let mut elements = match accessor.buffer_view {
            Some(view) => self.array(ElementRun { view, offset, count, component_type, normalized })?,
            None => {
                require!(accessor.sparse.is_some(), "it has no data; compressed glTF is not read");
                require!(count <= self.file_size, "it declares {count} elements, but has no buffer view");
                vec![[0.0; N]; count]
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let array = |part: &super::schema::SparseArray, component_type, normalized| {
                let (view, offset) = (part.buffer_view, part.byte_offset);
                ElementRun { view, offset, count: sparse.count, component_type, normalized }
            };
            let indices = self.array(array(&sparse.indices, sparse.indices.component_type, false))?;
            let values = self.array(array(&sparse.values, component_type, normalized))?;
            for ([index], value) in indices.into_iter().zip(values) {
                require!(index >= 0.0 && index < count as f64, "it replaces element {index} of {count}");
                elements[index as usize] = value;
            }
        }
        Ok(elements)
    }

    fn array<const N: usize>(&self, array: ElementRun) -> Parsed<Vec<[f64; N]>> {
        let ElementRun { offset, count, .. } = array;
        let view = item(&self.document.buffer_views, array.view, "buffer view")?;
        let (size, decode, one) = component(array.component_type)?;
        let stride = if view.byte_stride == 0 { N * size } else { view.byte_stride };
        require!(stride >= N * size, "its stride of {stride} bytes is less than one element");
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let length = last.saturating_mul(stride).saturating_add(N * size);
        require!(
            offset.saturating_add(length) <= view.byte_length,
            "its {count} elements do not fit in the {} bytes of buffer view {}",
            view.byte_length,
            array.view
        );
        let buffer = item(&self.document.buffers, view.buffer, "buffer")?;
        let end = view.byte_offset.checked_add(view.byte_length);
        require!(
            end.is_some_and(|end| end <= buffer.byte_length),
            "buffer view {} runs past the end of its buffer",
            array.view
        );
        let bytes = self
            .bytes(view.buffer, view.byte_offset + offset, length)
            .map_err(|fault| fault.at(Place::Part(format!("buffer {}", view.buffer))))?;
        let value = |bytes| if array.normalized { (decode(bytes) / one).max(-1.0) } else { decode(bytes) };
        Ok(bytes.chunks(stride).map(|element| std::array::from_fn(|k| value(&element[k * size..]))).collect())
    }

    fn bytes(&self, buffer: usize, start: usize, length: usize) -> Parsed<Cow<'_, [u8]>> {
        let storage = match self.buffers[buffer].get() {
            Some(storage) => storage,
            None => {
                let storage = self.locate(buffer)?;
                self.buffers[buffer].get_or_init(|| storage)
            }
        };
        let check = |size: usize| {
            let needed = start + length;
            require!(needed <= size, "it has {size} bytes, but {needed} are needed: it is cut off");
            Ok(())
        };
        match storage {
            Storage::Memory(bytes) => check(bytes.len()).map(|()| Cow::Borrowed(&bytes[start..][..length])),
            Storage::File(path) => {
                let (mut file, size) = open_regular(path)?;
                check(size)?;
                let mut bytes = vec![0; length];
                file.seek(SeekFrom::Start(start as u64))?;
                file.read_exact(&mut bytes)?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    fn locate(&self, buffer: usize) -> Parsed<Storage<'a>> {
        let Some(uri) = &self.document.buffers[buffer].uri else {
            let Some(chunk) = self.chunk else { refuse!("it has no `uri`, and there is no binary chunk") };
            return Ok(Storage::Memory(Cow::Borrowed(chunk)));
        };
        if let Some(data) = uri.strip_prefix("data:") {
            let Some((_, encoded)) = data.split_once(";base64,") else { refuse!("its data is not base64") };
            return match STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')) {
                Ok(bytes) => Ok(Storage::Memory(Cow::Owned(bytes))),
                Err(error) => refuse!("its base64 data is damaged: {error}"),
            };
        }
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let first_part = name.split('/').next().unwrap_or_default();
        require!(
            !first_part.is_empty() && !first_part.contains(':'),
            "{} is not a relative path, and URLs are never fetched",
            quoted(uri)
        );
        let path = self.folder.join(name);
        // Opening it names a missing file, a pipe or a Git LFS pointer.
        match Input::binary(&path, &Progress::default()) {
            Ok(_) => Ok(Storage::File(path)),
            Err(fault) => Err(Fault::new(fault.in_file(&path).to_string())),
        }
    }
}
