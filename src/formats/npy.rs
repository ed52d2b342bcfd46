//! NumPy's `.npy` arrays of vertices and faces, alone or in an archive.
//!
//! The header is parsed here and not by the `npyz` crate, which refuses the shapes that Python 2
//! writes, such as `(2L, 3L)`, and overflows on a damaged one.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::builder::{Builder, check_size};
use super::fault::{Fault, Parsed, quoted, refuse, require};
use super::fields::vertex_index;
use super::npz::{self, Member, Stream};
use crate::{Place, Point};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses headers of over 10,000 bytes.
const MAX_HEADER: usize = 1 << 16;
/// How many numbers are kept from one pass over an array in Fortran's order.
const BLOCK: usize = 1 << 22;
/// How many numbers are read at a time.
const CHUNK: usize = 1 << 14;
const CUT_OFF: &str = "the data ends early: the file is cut off";

/// An array whose header has been read. Its numbers are read when asked for, a frame at a time.
pub(super) struct Array {
    member: Member,
    shape: Vec<usize>,
    /// NumPy's letter for the type: `f`, `i` or `u`.
    kind: u8,
    /// Bytes for each number.
    size: usize,
    is_big_endian: bool,
    is_fortran: bool,
    data_start: usize,
    /// In Fortran's order: the first of the frames that were read last, and their numbers.
    block: Mutex<(usize, Vec<f64>)>,
    /// Where the last read ended, unless that was the array's end.
    stream: Mutex<Option<Stream>>,
}

/// What an array is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Vertices,
    Faces,
}

impl Role {
    /// Of several arrays that would do, one with such a name is taken.
    fn usual_names(self) -> &'static [&'static str] {
        match self {
            Self::Vertices => &["vertices", "verts", "v", "positions", "pos", "points", "frames", "x"],
            Self::Faces => &["faces", "f", "triangles", "tris", "cells"],
        }
    }

    fn suits(self, array: &Array) -> bool {
        match self {
            Self::Vertices => array.kind == b'f' && array.frames().is_ok(),
            Self::Faces => {
                array.kind != b'f' && matches!(array.shape[..], [(1..), 3 | 4] | [1, (1..), 3 | 4])
            }
        }
    }
}

impl Array {
    /// A `.npy` file, the array that `archive.npz:name` names, or the one of an archive that suits `role`.
    pub fn open(path: &Path, role: Role) -> Parsed<Self> {
        let Some((archive, name)) = npz::split(path) else { return Self::new(Member::whole(path)?) };
        let members = npz::members(archive)?;
        let listed = Vec::from_iter(members.iter().take(20).map(|member| quoted(&member.name))).join(", ");
        require!(!members.is_empty(), "the archive holds no array");
        if let Some(name) = name {
            let member = members.into_iter().find(|member| member.name == name);
            let Some(member) = member else {
                refuse!("the archive has no array {}, only {listed}", quoted(name))
            };
            return Self::new(member);
        }
        let is_usual = |member: &Member| role.usual_names().contains(&&*member.name.to_lowercase());
        let mut suitable = Vec::new();
        for member in members {
            // An archive may hold anything else, such as strings and pickles.
            let must_open = is_usual(&member);
            match Self::new(member) {
                Err(fault) if must_open => return Err(fault),
                array => suitable.extend(array.ok().filter(|array| role.suits(array))),
            }
        }
        let (what, count) = (if role == Role::Faces { "faces" } else { "vertices" }, suitable.len());
        require!(count > 0, "none of the archive's arrays is one of {what}: it has {listed}");
        suitable.retain(|array| count == 1 || is_usual(&array.member));
        require!(
            suitable.len() == 1,
            "{count} of the archive's arrays could be the {what}: name one of {listed}, as in FILE.npz:NAME"
        );
        Ok(suitable.remove(0))
    }

    fn new(member: Member) -> Parsed<Self> {
        let (length, mut stream) = (member.length, member.open()?);
        let mut start = vec![0; length.min(MAX_HEADER)];
        stream.read_at(0, &mut start)?;
        require!(!start.is_empty(), "the file is empty");
        require!(!start.starts_with(b"PK"), "this is an .npz archive: give its name that ending");
        require!(
            !start.starts_with(b"version https://git-lfs"),
            "this is a Git LFS pointer: run `git lfs pull`"
        );
        let (header, data_start) = match start.strip_prefix(MAGIC) {
            Some(&[1, _, a, b, ..]) => (10, 10 + usize::from(u16::from_le_bytes([a, b]))),
            Some(&[2 | 3, _, a, b, c, d, ..]) => {
                (12, (u32::from_le_bytes([a, b, c, d]) as usize).saturating_add(12))
            }
            Some(&[version @ (0 | 4..), ..]) => refuse!("version {version} of the .npy format is not known"),
            Some(_) => refuse!("{CUT_OFF}"),
            None => refuse!("this is not a NumPy .npy file"),
        };
        require!(data_start <= length, "{CUT_OFF}");
        require!(data_start <= MAX_HEADER, "the header is longer than the limit of {MAX_HEADER} bytes");
        let header = String::from_utf8_lossy(&start[header..data_start]).replace('"', "'");
        let value = |key: &str| {
            let rest = header.split_once(&format!("'{key}'")).and_then(|(_, rest)| rest.split_once(':'));
            rest.map(|(_, value)| value.trim_start())
                .ok_or_else(|| Fault::new(format!("the header has no `{key}`")))
        };
        let descr = value("descr")?;
        let name = descr.strip_prefix('\'').and_then(|rest| rest.split('\'').next()).unwrap_or(descr);
        let (order, kind, size) = match *name.as_bytes() {
            [order @ (b'<' | b'>' | b'|'), kind @ (b'i' | b'u'), size @ (b'1' | b'2' | b'4' | b'8')]
            | [order @ (b'<' | b'>'), kind @ b'f', size @ (b'2' | b'4' | b'8')] => {
                (order, kind, usize::from(size - b'0'))
            }
            _ => refuse!("the array holds {}, not plain floats or integers of up to 64 bits", quoted(name)),
        };
        let tuple = value("shape")?.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let shape: Option<Vec<usize>> = tuple.and_then(|(sides, _)| {
            let sides = sides.split(',').map(|side| side.trim().trim_end_matches('L'));
            sides.filter(|side| !side.is_empty()).map(|side| side.parse().ok()).collect()
        });
        let Some(mut shape) = shape else { refuse!("the header's shape is not a tuple of counts") };
        let bytes = shape.iter().try_fold(size, |bytes, &side| bytes.checked_mul(side));
        require!(bytes.is_some_and(|bytes| bytes <= length - data_start), "{CUT_OFF}");
        require!(bytes == Some(length - data_start), "there is more data than the header declares");
        // A batch of one, as learning frameworks save it.
        while shape.len() > 3 && shape[0] == 1 {
            shape.remove(0);
        }
        let (is_big_endian, is_fortran) = (order == b'>', value("fortran_order")?.starts_with("True"));
        Ok(Self {
            member,
            shape,
            kind,
            size,
            is_big_endian,
            is_fortran,
            data_start,
            block: Mutex::default(),
            stream: Mutex::default(),
        })
    }

    /// The number of frames, if the array holds vertices.
    pub fn frames(&self) -> Parsed<usize> {
        match self.shape[..] {
            [(1..), 3] => Ok(1),
            [frames @ (1..), (1..), 3] => Ok(frames),
            _ => {
                refuse!("the array has the shape {:?}, not vertices x 3 or frames x vertices x 3", self.shape)
            }
        }
    }

    /// Whether it has an axis for frames.
    pub fn is_stack(&self) -> bool {
        self.shape.len() == 3
    }

    /// The number of vertices in a frame, if [`Self::frames`] has found any.
    pub fn rows(&self) -> usize {
        self.shape[self.shape.len() - 2]
    }

    pub fn vertices(&self, frame: usize) -> Parsed<Vec<Point>> {
        let (frames, rows) = (self.frames()?, self.rows());
        check_size(rows, 0)?;
        let (numbers, mut builder) = (self.read(frame, frames, 3 * rows)?, Builder::with_capacity(rows, 0)?);
        let within = if self.is_stack() { format!("frame {frame}, ") } else { String::new() };
        for row in 0..rows {
            let point = Point::from([0, 1, 2].map(|column| numbers[self.index(row, rows, column, 3)]));
            builder.vertex(point).map_err(|fault| fault.at(Place::Part(format!("{within}vertex {row}"))))?;
        }
        Ok(builder.finish()?.vertices)
    }

    /// The rows as faces on `count` vertices. A row of four becomes two triangles, cut alike in all frames.
    pub fn faces(&self, count: usize) -> Parsed<Vec<[u32; 3]>> {
        let ([rows @ (1..), columns @ (3 | 4)] | [1, rows @ (1..), columns @ (3 | 4)]) = self.shape[..]
        else {
            refuse!("the array has the shape {:?}, not faces x 3 or faces x 4", self.shape)
        };
        let mut builder = Builder::with_capacity(0, rows * (columns - 2))?;
        let (numbers, mut corners) = (self.read(0, 1, rows * columns)?, [0; 4]);
        require!(
            columns == 3 || rows < 5 || (0..rows).any(|row| numbers[self.index(row, rows, 0, 4)] != 3.0),
            "every row starts with 3, which is how VTK counts corners: save faces[:, 1:]"
        );
        require!(
            numbers.contains(&0.0) || numbers.iter().copied().fold(0.0, f64::max) != count as f64,
            "the faces use vertex {count} of {count} and never vertex 0, so they count from 1: save faces - 1"
        );
        for row in 0..rows {
            for (column, corner) in corners[..columns].iter_mut().enumerate() {
                let index = numbers[self.index(row, rows, column, columns)];
                require!(
                    index.fract() == 0.0,
                    "face {row} uses vertex {index:?}, which is not a whole number"
                );
                *corner = vertex_index(index as i64, count)
                    .map_err(|f| f.at(Place::Part(format!("face {row}"))))?;
            }
            builder.fan(&corners[..columns])?;
        }
        Ok(builder.finish()?.faces)
    }

    /// The index of an element among the numbers of its frame.
    fn index(&self, row: usize, rows: usize, column: usize, columns: usize) -> usize {
        if self.is_fortran { column * rows + row } else { row * columns + column }
    }

    /// The `count` numbers of one frame.
    fn read(&self, frame: usize, frames: usize, count: usize) -> Parsed<Vec<f64>> {
        if !self.is_fortran || frames == 1 {
            return self.read_runs(frame * count, 1, count, 0);
        }
        // In Fortran's order the frames are interleaved, so reading one takes a pass over the whole file.
        // Each pass therefore reads a block of consecutive frames, which is kept.
        let most = (BLOCK / count).max(1);
        let first = frame - frame % most;
        let length = most.min(frames - first);
        let mut block = self.block.lock().unwrap_or_else(PoisonError::into_inner);
        if block.0 != first || block.1.is_empty() {
            *block = (first, self.read_runs(first, count, length, frames - length)?);
        }
        let numbers = block.1.iter().skip(frame - first).step_by(length).copied().collect();
        if frame + 1 == frames {
            block.1 = Vec::new();
        }
        Ok(numbers)
    }

    /// From number `first` on, `runs` runs of `length` numbers with `gap` numbers between them.
    fn read_runs(&self, first: usize, runs: usize, length: usize, gap: usize) -> Parsed<Vec<f64>> {
        let mut kept = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = |run: usize| self.data_start + (first + run * (length + gap)) * self.size;
        let stream = kept.take().filter(|stream| stream.position <= offset(0));
        let mut stream = stream.map_or_else(|| self.member.open(), Ok)?;
        let (mut bytes, mut numbers) = (vec![0; length.min(CHUNK) * self.size], Vec::new());
        for run in 0..runs {
            for done in (0..length).step_by(CHUNK) {
                let bytes = &mut bytes[..(length - done).min(CHUNK) * self.size];
                stream.read_at(offset(run) + done * self.size, bytes)?;
                numbers.extend(bytes.chunks_exact(self.size).map(|number| self.decode(number)));
            }
        }
        *kept = (stream.position < self.member.length).then_some(stream);
        Ok(numbers)
    }

    fn decode(&self, number: &[u8]) -> f64 {
        let mut bytes = [0; 8];
        bytes.iter_mut().zip(number).for_each(|(byte, given)| *byte = *given);
        let spare = 64 - 8 * self.size;
        let bits =
            if self.is_big_endian { u64::from_be_bytes(bytes) >> spare } else { u64::from_le_bytes(bytes) };
        match (self.kind, self.size) {
            (b'u', _) => bits as f64,
            (b'i', _) => ((bits << spare) as i64 >> spare) as f64,
            (_, 8) => f64::from_bits(bits),
            (_, 4) => f32::from_bits(bits as u32).into(),
            _ => half::f16::from_bits(bits as u16).into(),
        }
    }
}
